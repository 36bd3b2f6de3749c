# SNAP on 12 x 6 cells, a grid that is not square
version: 1
chip: wse3
grid: {width: 12, height: 6}
tile: 1x1
program:
  name: snap
  directions: 8
  groups: 4
  scattering_order: 4
  outer_iterations: 3
  inner_iterations: 6
  src_opt: 1
  mat_opt: 2
