# A quark's propagator on 4 x 8 x 128 x 128 sites with random links, on 128 x 128 PEs.
# Long run: 16,384 PEs.
version: 1
chip: wse3
program:
  name: qcd
  lattice: [4, 8, 128, 128]
