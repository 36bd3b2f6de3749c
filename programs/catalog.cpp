#include "programs/catalog.hpp"

#include <vector>

#include "programs/cg/cg.hpp"
#include "programs/csl_host/csl.hpp"
#include "programs/custom/custom.hpp"
#include "programs/jacobi/jacobi.hpp"
#include "programs/life/life.hpp"
#include "programs/matmul/matmul.hpp"
#include "programs/matvec/matvec.hpp"
#include "programs/probes/probe.hpp"
#include "programs/probes/reduce.hpp"
#include "programs/probes/stream.hpp"
#include "programs/probes/vector.hpp"
#include "programs/qcd/qcd.hpp"
#include "programs/rays/rays.hpp"
#include "programs/snap/snap.hpp"
#include "programs/sweep3d/sweep3d.hpp"

namespace wse {

std::span<const CatalogEntry> catalog() {
  static const std::vector<CatalogEntry> entries{
      {"snap", "Sweeps of particle transport, as in LANL's SNAP", snap::configure, snap_sources(),
       &snap::deck_format},
      {"sweep3d", "The ASCI Sweep3D benchmark of particle transport", sweep3d::configure,
       sweep3d_sources(), &sweep3d::input_format},
      {"life", "Conway's Game of Life, one cell to a PE", life::configure, life_sources()},
      {"rays", "Radio waves in a fusion plasma, with the ray equations derived by the compiler",
       rays::configure, rays_sources()},
      {"qcd", "Lattice QCD: the Wilson operator, its solver and the pion", qcd::configure,
       qcd_sources()},
      {"cg", "Conjugate gradients, with exchanges that route themselves", cg::configure,
       cg_sources()},
      {"jacobi", "A five-point stencil with halo exchange", jacobi::configure, jacobi_sources()},
      {"matvec", "A distributed matrix-vector product", matvec::configure, matvec_sources()},
      {"matmul", "A product of matrices, on rings that use a torus if there is one",
       matmul::configure, matmul_sources()},
      {"reduce", "Times the sum of a vector from each PE of a row", probes::configure_reduce,
       probes_sources()},
      {"stream", "Times wavelets on their way through the fabric", probes::configure_stream,
       probes_sources()},
      {"vector", "Times one vector instruction", probes::configure_vector, probes_sources()},
      {"csl", "A CSL program and its host script, started by a command", csl::sdk::configure},
      {"custom", "Your own kernels or assembly; 'wsesim new' writes a start", custom::configure},
  };
  return entries;
}

}  // namespace wse
