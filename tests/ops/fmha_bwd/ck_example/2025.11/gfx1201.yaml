# Upstream's smallest tile for waves of 32.
tileconf: 1
op: fmha_bwd
targets: gfx1201
rows:
  - {dtype: fp16, hdim: 32, bm0: 32, bn0: 64, bk4: 64, features: {mask: simplified, bias: alibi, dropout: store_randval, pad: 8}}
