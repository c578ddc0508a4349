# The tiles of Composable Kernel 2025.11's generator, example/ck_tile/01_fmha/codegen/ops/fmha_fwd.py.
tileconf: 1
op: fmha_fwd
targets: gfx950
defaults: {dtype: [fp16, bf16], bm0: 128}
rows:
  - {hdim: 32, bn0: 64}

  - {hdim: 64, pipeline: qr_async_trload, bm0: 16, bn0: 32, when: {seqlen_q: {max: 16}}}
  - {hdim: 64, pipeline: qr_async_trload, bm0: 32, bn0: 32, when: {seqlen_q: {max: 32}}}
  - {hdim: 64, bn0: 64}

  - {hdim_q: 96, hdim_v: 128, bn0: 128}

  # The rows of qr_async_trload have no pad for the heads, so the last row takes the smaller ones.
  - {hdim: 128, pipeline: qr_async_trload, bm0: 16, bn0: 32, when: {seqlen_q: {max: 16}}}
  - {hdim: 128, pipeline: qr_async_trload, bm0: 32, bn0: 32, when: {seqlen_q: {max: 32}}}
  - {hdim: 128, pipeline: qr_async_trload, bn0: 64}
  - {hdim: 128, bn0: 128}

  - {hdim_q: 192, hdim_v: 128, bn0: 128}
  - {hdim: 192, bn0: 128, occupancy: 1}
  - {hdim: 256, bn0: 128}
