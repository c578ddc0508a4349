# Two of upstream's tiles. Variants of one tile are cheap to compile together.
tileconf: 1
op: fmha_bwd
targets: gfx942
defaults: {bn0: 128, bk4: 32}
rows:
  - dtype: fp16
    hdim: 64
    bm0: 32
    features:
      - {mask: [none, simplified]}
      - {mask: [none, simplified], mode: group, bias: alibi, dropout: store_randval, pad: 8}
      - {mask: [causal, generic], deterministic: true, pad: 1}
      - {mask: simplified, bias: elementwise, dbias: true}
  - dtype: bf16
    hdim: 128
    bm0: 16
    features:
      - {mask: [none, simplified], mode: group}
      - {mask: simplified, bias: alibi, dropout: store_randval, pad: 8}
      - {mask: [none, simplified], mode: group, deterministic: true, pad: 8}
