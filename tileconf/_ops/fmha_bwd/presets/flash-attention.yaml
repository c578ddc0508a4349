# FlashAttention's kernels: those of Composable Kernel 2025.11's `generate.py -d bwd --receipt 2`, in its order.
tileconf: 1
op: fmha_bwd
defaults:
  dtype: [fp16, bf16]
  bk4: 32
  features:
    mode: [batch, group]
    mask: [none, simplified]
    bias: [none, alibi]
    dropout: [none, dropout]
    deterministic: [true, false]
    pad: [0, 8, 1]
rows:
  - {targets: [gfx9, gfx950], hdim: 32, bm0: 32, bn0: 128, bk4: 64}
  - {targets: [gfx9, gfx950], hdim: 96, bm0: 32, bn0: 128}
  - {targets: [gfx9, gfx950], hdim: 256, bm0: 16, bn0: 64}

  - {targets: gfx9, hdim: 64, bm0: 32, bn0: 128}
  - {targets: gfx9, hdim: 128, bm0: 16, bn0: 128}

  - targets: gfx950
    hdim: 64
    bm0: 32
    bn0: 16
    bk4: 16
    max_seq_q: 32
    trload: true
    features: {bias: [none, alibi], dropout: [none, dropout], deterministic: [true, false], pad: [0, 8]}
    when: {seqlen_q: {max: 32}, mask: false}
  - targets: gfx950
    hdim: 64
    bm0: 32
    bn0: 128
    trload: true
    features:
      mode: [batch, group]
      mask: [none, simplified]
      bias: [none, alibi]
      dropout: [none, dropout]
      deterministic: [true, false]
      pad: [0, 8]
    when: {seqlen_k: {max: 256}}
  - {targets: gfx950, hdim: 64, bm0: 32, bn0: 128}
  - targets: gfx950
    hdim: 128
    bm0: 16
    bn0: 16
    bk4: 16
    max_seq_q: 16
    trload: true
    features: {bias: [none, alibi], dropout: [none, dropout], deterministic: [true, false], pad: [0, 8]}
    when: {seqlen_q: {max: 16}, mask: false}
  - targets: gfx950
    hdim: 128
    bm0: 32
    bn0: 128
    trload: true
    features:
      mode: [batch, group]
      mask: [none, simplified]
      bias: [none, alibi]
      dropout: [none, dropout]
      deterministic: [true, false]
      pad: [0, 8]
    when: {seqlen_k: {max: 256}}
  - targets: gfx950
    hdim: 128
    bm0: 16
    bn0: 192
    trload: true
    features:
      mode: [batch, group]
      mask: [none, simplified]
      bias: [none, alibi]
      dropout: [none, dropout]
      deterministic: [true, false]
      pad: [0, 8]
  - {targets: gfx950, hdim: 128, bm0: 16, bn0: 128}

  - {targets: gfx12, hdim: 32, bm0: 32, bn0: 64, bk4: 64}
  - {targets: gfx12, hdim: 64, bm0: 32, bn0: 64}
  - {targets: gfx12, hdim: 128, bm0: 16, bn0: 64}
  - {targets: gfx12, hdim: 256, bm0: 16, bn0: 64, allow: {register-spill: upstream ships it}}
