#include "programs/qcd/problem/problem.hpp"

#include <cmath>

namespace wse::qcd {

int Problem::sources() const {
  if (task == Task::hop) {
    return 0;
  }
  return task == Task::pion ? spins * colours : 1;
}

bool Problem::has_converged(const Convergence& source) const {
  return source.iterations < most_iterations ? !std::isnan(source.normal_residual)
                                             : source.normal_residual <= tolerance;
}

Link Problem::link(Site site, int mu) const {
  Link link = gauge.link(site, mu);
  if (is_antiperiodic && mu == time_axis && site[mu] + 1 == lattice().extents[mu]) {
    for (ColourVector& row : link) {
      row = {-row[0], -row[1], -row[2]};
    }
  }
  return link;
}

Spinor test_field_at(std::size_t site) {
  Spinor spinor;
  std::size_t j = site * spins * colours;
  for (ColourVector& vector : spinor) {
    for (Complex& entry : vector) {
      entry = {(static_cast<double>((37 * j + 11) % 101) - 50) / 64,
               (static_cast<double>((53 * j + 29) % 103) - 51) / 64};
      ++j;
    }
  }
  return spinor;
}

}  // namespace wse::qcd
