# The tiles of Composable Kernel 2025.11's generator, example/ck_tile/01_fmha/codegen/ops/fmha_fwd.py.
tileconf: 1
op: fmha_fwd
targets: gfx12
defaults: {dtype: [fp16, bf16], bm0: 64, bn0: 64}
rows:
  - {hdim: 32}
  - {hdim: 64}
  - {hdim: 128}
  - {hdim_q: 192, hdim_v: 128, bk0max: 256}
  - {hdim: 256}
