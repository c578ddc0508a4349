# The dQ/dK/dV tiles of Composable Kernel's generator, example/ck_tile/01_fmha/codegen/ops/fmha_bwd.py at 00ec3d21.
# Each head dimension's rows stand in the order in which upstream tries them.
tileconf: 1
op: fmha_bwd
targets: gfx950
defaults: {dtype: [fp16, bf16]}
rows:
  - {hdim: 32, bm0: 32, bn0: 128, bk4: 64}

  - {hdim: 64, bm0: 32, bn0: 16, bk4: 16, trload: true, max_seq_q: 32, when: {seqlen_q: {max: 32}, mask: false}}
  - {hdim: 64, bm0: 32, bn0: 256, bk4: 32, trload: true}
  - {hdim: 64, bm0: 32, bn0: 128, bk4: 32} # for head dimensions that are no multiple of 8

  - {hdim: 96, bm0: 32, bn0: 128, bk4: 32}

  - {hdim: 128, bm0: 16, bn0: 16, bk4: 16, trload: true, max_seq_q: 16, when: {seqlen_q: {max: 16}, mask: false}}
  - {hdim: 128, bm0: 32, bn0: 128, bk4: 32, trload: true, when: {seqlen_k: {max: 256}}}
  - {hdim: 128, bm0: 16, bn0: 192, bk4: 32, trload: true}
  - {hdim: 128, bm0: 16, bn0: 128, bk4: 32} # for head dimensions that are no multiple of 8

  - {hdim: 256, bm0: 16, bn0: 64, bk4: 32}

  - {dtype: fp32, hdim: 32, bm0: 32, bn0: 128, bk4: 64}
  - {dtype: fp32, hdim: 64, bm0: 16, bn0: 64, bk4: 16}
  - {dtype: fp32, hdim: 128, bm0: 16, bn0: 64, bk4: 16}
