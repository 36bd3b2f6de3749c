# Sweep3D on 256 x 256 x 256 cells: four iterations without fixup.
# Long run: 3 billion grinds.
version: 1
chip: wse3
grid: {width: 256, height: 256, depth: 256}
program:
  name: sweep3d
  epsi: -4
  ifixups: 0
