# An FMHA backward dispatch table in format 1, with a waiver. This file never changes.
tileconf: 1
op: fmha_bwd
name: attention
targets: gfx950
defaults: {dtype: bf16, hdim: 128, bk4: 32}
rows:
  - {bm0: 32, bn0: 128, trload: true, when: {seqlen_k: {max: 256}}}
  - {bm0: 16, bn0: 128, features: {mask: [none, causal]}}
  - {targets: gfx1201, dtype: fp16, hdim: 256, bm0: 16, bn0: 64, allow: {register-spill: still the fastest}}
