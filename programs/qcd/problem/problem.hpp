#pragma once

#include <cstdint>
#include <vector>

#include "programs/qcd/problem/gauge_field.hpp"

namespace wse::qcd {

inline constexpr int spins = 4;
inline constexpr int reals_in_a_spinor = 2 * spins * colours;

using Spinor = std::array<ColourVector, spins>;

enum class Task : std::uint8_t {
  hop,    ///< D on the test field
  solve,  ///< for a point source in the first spin and colour
  pion,   ///< the correlator, from a point source in each spin and colour
};

/// How one source's iterations ended.
struct Convergence {
  int iterations = 0;
  /// As a share of the first.
  double normal_residual = 0;
  /// |b - M psi| / |b|
  double true_residual = 0;
};

struct Problem {
  GaugeField gauge;
  Task task = Task::solve;
  double kappa = 0.12;
  bool is_antiperiodic = true;
  /// Of the normal equations' residual, as a share of the first.
  double tolerance = 1e-6;
  /// For each source.
  int most_iterations = 1000;

  const Lattice& lattice() const { return gauge.lattice; }
  int sources() const;
  bool has_converged(const Convergence& source) const;
  /// With the sign of the time boundary.
  Link link(Site site, int mu) const;
};

/// The field that `Task::hop` works on. Its numbers are exact in FP32.
Spinor test_field_at(std::size_t site);

/// What a task computes.
struct Answer {
  /// The field, by site, spin, colour and then real and imaginary part; or else the correlator.
  std::vector<double> values;
  std::vector<Convergence> sources;
};

}  // namespace wse::qcd
