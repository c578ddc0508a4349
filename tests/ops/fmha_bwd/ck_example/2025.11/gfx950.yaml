# Upstream's decode tile, which writes dQ without the accumulator, and one with transposed loads.
tileconf: 1
op: fmha_bwd
targets: gfx950
defaults: {dtype: bf16, hdim: 64, bm0: 32, trload: true}
rows:
  - {bn0: 16, bk4: 16, max_seq_q: 32, features: {deterministic: [false, true], pad: 8}, when: {seqlen_q: {max: 32}, mask: false}}
  - {bn0: 128, bk4: 32, features: [{mask: simplified, pad: 8}, {mask: simplified, pad: 8, mode: group, deterministic: true}]}
