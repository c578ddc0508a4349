# One of upstream's tiles in each type. This CK pads a head to any size, or not at all.
tileconf: 1
op: fmha_bwd
targets: gfx942
defaults: {bm0: 32, bn0: 128}
rows:
  - dtype: fp16
    hdim: 64
    bk4: 32
    features:
      - {mask: [none, simplified]}
      - {mask: simplified, mode: group, bias: alibi, dropout: store_randval, pad: 1}
  - {dtype: bf16, hdim: 32, bk4: 64, features: {mask: simplified, mode: [batch, group], deterministic: true}}
