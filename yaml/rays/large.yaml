# 100,000 rays for 1,000 steps of the cold plasma in a tokamak, one ray to a PE.
# Long run: 100,000 PEs.
version: 1
chip: wse3
program:
  name: rays
  equilibrium: solovev
  dispersion: cold_plasma
  dt: 0.001
  steps: 1000
  every: 100
  fan:
    omega: 700
    x: 2.25
    z: {from: -0.14, to: 0.14, count: 400}
    kx_guess: -700
    ky: {from: 0, to: -210, count: 250}
