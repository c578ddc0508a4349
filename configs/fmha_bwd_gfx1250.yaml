# The dQ/dK/dV tiles of Composable Kernel's generator, example/ck_tile/01_fmha/codegen/ops/fmha_bwd.py at 00ec3d21.
# Each head dimension's rows stand in the order in which upstream tries them.
tileconf: 1
op: fmha_bwd
targets: gfx1250
defaults: {dtype: [fp16, bf16], bk4: 32}
rows:
  - {hdim: 32, bm0: 64, bn0: 128, tdm_kr_ktr: true}

  - hdim: 64
    bm0: 32
    bn0: 32
    trload: true
    tdm_decode: true
    max_seq_q: 32
    when: {seqlen_q: {max: 32}, grid: {min: 768}}
  - {hdim: 64, bm0: 64, bn0: 128, tdm_kr_ktr: true}

  - hdim: 128
    bm0: 32
    bn0: 32
    trload: true
    tdm_decode: true
    max_seq_q: 32
    occupancy: 1
    when: {seqlen_q: {max: 32}, grid: {min: 768}}
  - {hdim: 128, bm0: 32, bn0: 64, tdm_kr_ktr: true, qdo_slots: 2, when: {seqlen_q: {max: 32}, mask: false}}
  - {hdim: 128, bm0: 64, bn0: 128, tdm_kr_ktr: true, qdo_slots: 2, when: {seqlen_q: {max: 2048}, mask: false}}
  - {hdim: 128, bm0: 64, bn0: 128, tdm_kr_ktr: true}

  - {hdim: 256, bm0: 32, bn0: 64, tdm_kr_ktr: true}
