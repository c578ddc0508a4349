# An FMHA backward sweep in format 1. This file never changes.
tileconf: 1
op: fmha_bwd
name: fmha_bwd_pool
targets: gfx942
sweeps:
  - {dtype: fp16, hdim: 128, bm0: [16, {min: 32, max: 64, step: 32}], bn0: [64, 256], bk4: 32, features: {mask: [none, causal]}}
