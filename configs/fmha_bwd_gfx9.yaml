# The dQ/dK/dV tiles of Composable Kernel's generator, example/ck_tile/01_fmha/codegen/ops/fmha_bwd.py at 00ec3d21.
tileconf: 1
op: fmha_bwd
targets: gfx9
defaults: {dtype: [fp16, bf16]}
rows:
  - {hdim: 32, bm0: 32, bn0: 128, bk4: 64}
  - {hdim: 64, bm0: 32, bn0: 128, bk4: 32}
  - {hdim: 96, bm0: 32, bn0: 128, bk4: 32}
  - {hdim: 128, bm0: 16, bn0: 128, bk4: 32}
  - {hdim: 256, bm0: 16, bn0: 64, bk4: 32}

  - {dtype: fp32, hdim: 32, bm0: 32, bn0: 128, bk4: 64}
  - {dtype: fp32, hdim: 64, bm0: 16, bn0: 64, bk4: 16}
  - {dtype: fp32, hdim: 128, bm0: 16, bn0: 64, bk4: 16}
