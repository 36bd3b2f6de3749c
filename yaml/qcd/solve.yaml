# A quark's propagator from a point, on 4 x 4 x 4 x 8 sites with random links.
version: 1
chip: wse3
program:
  name: qcd
  task: solve
  kappa: 0.12
