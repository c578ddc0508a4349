# One kernel that compiles quickly, for the tests.
tileconf: 1
op: fmha_bwd
targets: gfx942
rows:
  - dtype: fp16
    hdim: 32
    bm0: 16
    bn0: 32
    bk4: 32
    warps0: 1x2x1
    features: {mode: group, mask: simplified, bias: alibi, dropout: store_randval, deterministic: true, pad: 8}
