# The tiles of Composable Kernel 2025.11's generator, example/ck_tile/01_fmha/codegen/ops/fmha_fwd.py.
tileconf: 1
op: fmha_fwd
targets: gfx9
defaults: {dtype: [fp16, bf16], bm0: 128}
rows:
  - {hdim: 32, bn0: 64}
  - {hdim: 64, bn0: 64}
  - {hdim_q: 96, hdim_v: 128, bn0: 128}
  - {hdim: 128, bn0: 128}
  - {hdim_q: 192, hdim_v: 128, bn0: 128}
  - {hdim: 192, bn0: 128, occupancy: 1}
  - {hdim: 256, bn0: 128}
