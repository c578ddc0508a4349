# Upstream's tile for a head of 64. Variants of one tile are cheap to compile together.
tileconf: 1
op: fmha_fwd
targets: gfx942
defaults: {dtype: fp16, hdim: 64, bm0: 128, bn0: 64}
rows:
  - features:
      - {mask: simplified, lse: true, logits: [false, true]}
      - {mask: simplified, lse: true, mode: group, bias: alibi, dropout: true}
  - {pipeline: qr, features: {mask: simplified, bias: elementwise, pad: all}}
