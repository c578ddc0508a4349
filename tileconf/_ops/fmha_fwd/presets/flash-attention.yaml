# FlashAttention's kernels: those of Composable Kernel 2025.11's `generate.py -d fwd --receipt 2`, in its order.
# A soft cap does not go with a bias, nor group mode with an unpadded sequence, so those combinations are skipped.
tileconf: 1
op: fmha_fwd
defaults:
  dtype: [fp16, bf16]
  bm0: 128
  features:
    mode: [batch, group]
    mask: [none, simplified]
    bias: [none, alibi]
    logits: [false, true]
    lse: [false, true]
    dropout: [false, true]
    pad: [psddv, all]
rows:
  - targets: gfx950
    hdim: 64
    pipeline: qr_async_trload
    bm0: 16
    bn0: 32
    features: {mask: [none, simplified], lse: [false, true], pad: [none, pddv]}
    when: {seqlen_q: {max: 16}}
  - targets: gfx950
    hdim: 64
    pipeline: qr_async_trload
    bm0: 32
    bn0: 32
    features: {mask: [none, simplified], lse: [false, true], pad: [none, pddv]}
    when: {seqlen_q: {max: 32}}
  - targets: gfx950
    hdim: 128
    pipeline: qr_async_trload
    bm0: 16
    bn0: 32
    features: {mask: [none, simplified], lse: [false, true], pad: [none, pddv]}
    when: {seqlen_q: {max: 16}}
  - targets: gfx950
    hdim: 128
    pipeline: qr_async_trload
    bm0: 32
    bn0: 32
    features: {mask: [none, simplified], lse: [false, true], pad: [none, pddv]}
    when: {seqlen_q: {max: 32}}
  - targets: gfx950
    hdim: 128
    pipeline: qr_async_trload
    bn0: 64
    features: {mask: [none, simplified], lse: [false, true], pad: [none, pddv]}

  - {targets: [gfx9, gfx950], hdim: 32, bn0: 64}
  - {targets: [gfx9, gfx950], hdim: 64, bn0: 64}
  - {targets: [gfx9, gfx950], hdim_q: 96, hdim_v: 128, bn0: 128}
  - {targets: [gfx9, gfx950], hdim: 128, bn0: 128}
  - targets: [gfx9, gfx950]
    hdim_q: 192
    hdim_v: 128
    bn0: 128
    features: {mode: [batch, group], mask: [none, simplified], logits: [false, true], lse: [false, true], pad: [psddv, all]}
  - {targets: [gfx9, gfx950], hdim: 192, bn0: 128, occupancy: 1}
  - targets: [gfx9, gfx950]
    hdim: 256
    bn0: 128
    features: {mode: [batch, group], mask: [none, simplified], bias: [none, alibi], logits: [false, true], lse: [false, true],
               dropout: [false, true], pad: [none, pssk, all]}

  - targets: gfx950
    hdim: 64
    pipeline: qr_async_trload
    bn0: 64
    features: {mask: [none, simplified], lse: [false, true], pad: [none, pddv]}

  - targets: gfx12
    hdim: 32
    bm0: 64
    bn0: 64
    features: {mode: [batch, group], mask: [none, simplified], bias: [none, alibi], logits: [false, true], lse: [false, true],
               dropout: [false, true], pad: [none, all]}
  - targets: gfx12
    hdim: 64
    bm0: 64
    bn0: 64
    features: {mode: [batch, group], mask: [none, simplified], bias: [none, alibi], logits: [false, true], lse: [false, true],
               dropout: [false, true], pad: [none, all]}
  - targets: gfx12
    hdim: 128
    bm0: 64
    bn0: 64
    features: {mode: [batch, group], mask: [none, simplified], bias: [none, alibi], logits: [false, true], lse: [false, true],
               dropout: [false, true], pad: [none, all]}
  - targets: gfx12
    hdim_q: 192
    hdim_v: 128
    bk0max: 256
    bm0: 64
    bn0: 64
    features: {mode: [batch, group], mask: [none, simplified], logits: [false, true], lse: [false, true], pad: [none, all]}
  - targets: gfx12
    hdim: 256
    bm0: 64
    bn0: 64
    features: {mode: [batch, group], mask: [none, simplified], bias: [none, alibi], logits: [false, true], lse: [false, true],
               dropout: [false, true], pad: [none, all]}
