#pragma once

#include <vector>

#include "models/support/thread_pool.hpp"
#include "programs/qcd/problem/problem.hpp"

namespace wse::qcd {

/// The spinors of one parity. That of site n is at n / 2.
using HalfField = std::vector<Spinor>;

/// Wilson's hopping term in FP64, straight from its definition. Unlike the kernel, it projects no
/// spins, and takes the adjoint by reversing the gammas.
class Wilson {
 public:
  enum class Form : std::uint8_t { plain, adjoint };

  Wilson(const Problem& problem, int threads);

  /// D psi on the sites of `parity`, from `psi` on the others.
  HalfField hop_to(int parity, const HalfField& psi, Form form = Form::plain);

 private:
  Lattice lattice_;
  std::vector<Link> links_;
  ThreadPool pool_;
};

}  // namespace wse::qcd
