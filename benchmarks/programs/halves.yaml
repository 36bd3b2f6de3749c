# FP16 vectors, of which a PE computes several elements in each cycle.
grid: {width: 64, height: 64}
program:
  name: custom
  constants: {ROUNDS: 200}
  place:
    - {source: halves.kernel}
  inputs:
    - {array: weights, values: 3}
  outputs:
    block: {expect: 3, tolerance: 0.002}
