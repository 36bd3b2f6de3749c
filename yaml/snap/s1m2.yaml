# SNAP on 16 x 16 cells, with 8 directions a quadrant and 4 groups
version: 1
chip: wse3
grid: {width: 16, height: 16}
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
