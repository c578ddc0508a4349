# The gfx11 tiles of Composable Kernel's generator, example/ck_tile/01_fmha/codegen/ops/fmha_fwd.py at 00e4a660.
# Unconfirmed: they need CK 2026.11, and none has been compiled.
tileconf: 1
op: fmha_fwd
targets: gfx11
defaults: {dtype: [fp16, bf16], bn0: 64}
rows:
  - {hdim: 32, bm0: 64}
  - {hdim: 64, bm0: 64, when: {seqlen_q: {max: 4095}}}
  - {hdim: 64, bm0: 128}
  - {hdim: 128, bm0: 128, occupancy: 6}
  - {hdim_q: 192, hdim_v: 128, bk0max: 256, bm0: 64}
  - {hdim: 256, bm0: 128, occupancy: 6}
