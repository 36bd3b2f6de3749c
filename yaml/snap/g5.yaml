# SNAP on 8 x 8 cells, with 5 groups
version: 1
chip: wse3
grid: {width: 8, height: 8}
tile: 1x1
program:
  name: snap
  directions: 8
  groups: 5
  scattering_order: 4
  outer_iterations: 3
  inner_iterations: 6
  src_opt: 1
  mat_opt: 2
