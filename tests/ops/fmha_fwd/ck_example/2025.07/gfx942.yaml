# Upstream's tiles, with the features that FlashAttention asks for.
tileconf: 1
op: fmha_fwd
targets: gfx942
defaults: {bm0: 128, dtype: bf16, hdim: 128, bn0: 128}
rows:
  - features:
      - {mask: simplified, lse: true, logits: [false, true]}
      - {mask: simplified, lse: true, mode: group, bias: alibi, dropout: true}
  - {dtype: fp16, hdim: 256, features: {mask: simplified, lse: true, pad: all}}
