# Every key of format 1 for FMHA backward. Stored tables must keep opening, so this file never changes.
tileconf: 1
op: fmha_bwd
usage: candidates
targets: gfx950
defaults: {dtype: bf16, bk4: 32}
rows:
  - hdim_q: 64
    hdim_v: 64
    bm0: 32
    bn0: 128
    warps0: 1x4x1
    warps1: 4x1x1
    warps2: 2x2x1
    warp_tile0: 16x16x16
    warp_tile1: 16x16x16
    occupancy: 2
    features:
      - {mode: [batch, group], mask: [none, simplified], pad: [0, 8]}
      - {mask: [causal, generic], bias: [elementwise, alibi], dbias: [false, true]}
      - {dropout: [dropout, store_randval], deterministic: true, pad: {q: 0, v: 1}}
  - {hdim: 128, bm0: 16, bn0: 16, bk4: 16, trload: true, max_seq_q: 16, when: {mask: false}}
  - targets: gfx1250
    hdim: 128
    bm0: 64
    bn0: 128
    tdm_kr_ktr: true
    qdo_slots: 2
    when: {seqlen_q: {max: 2048}, seqlen_k: {max: 8192}, grid: {min: 8}}
  - {targets: gfx1250, hdim: 64, bm0: 32, bn0: 32, trload: true, tdm_decode: true, max_seq_q: 32}
