# The gfx1250 tiles of Composable Kernel's generator, example/ck_tile/01_fmha/codegen/ops/fmha_fwd.py at 00e4a660, on qr.
# Unconfirmed: they need CK 2026.11, and none has been compiled. Upstream prefers its TDM pipelines, which tileconf lacks.
tileconf: 1
op: fmha_fwd
targets: gfx1250
defaults: {dtype: [fp16, bf16], bm0: 128, bn0: 64, warps0: 4x1x1}
rows:
  - {hdim: 32, bm0: 64, when: {seqlen_q: {max: 127}}}
  - {hdim: 32}
  - {hdim: 64, bm0: 64, when: {seqlen_q: {max: 127}}}
  - {hdim: 64}
  - {hdim: 96, bn1: 96, bm0: 64, when: {seqlen_q: {max: 127}}}
  - {hdim: 96, bn1: 96}
  - {hdim: 128, bm0: 64, when: {seqlen_q: {max: 127}}}
  - {hdim: 128}
  - {hdim: 160, bm0: 64, when: {seqlen_q: {max: 127}}}
  - {hdim: 160}
  - {hdim_q: 192, hdim_v: 128, bm0: 64, when: {seqlen_q: {max: 127}}}
  - {hdim_q: 192, hdim_v: 128}
  - {hdim: 256, bm0: 64}
