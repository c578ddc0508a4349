tileconf: 1
op: toy
targets: [gfx942, gfx950]
defaults: {dtype: [fp16, fp32], reduction: sum}
rows:
  - {height: 8, width: 256, waves: 4, when: {lines: {min: 64}}}
  - {height: 4, width: 64, pad: true}
