#pragma once

#include <span>

#include "programs/qcd/problem/problem.hpp"
#include "programs/workload/workload.hpp"

namespace wse::qcd {

/// What the host keeps of each field that it computes.
enum class Precision : std::uint8_t { fp64, fp32 };

/// Does the problem's task on the host. Each source gets as many iterations as `like` says, so an
/// answer that has not converged can be compared too.
Answer answer_on_host(const Problem& problem, std::span<const Convergence> like,
                      Precision precision, const CheckOptions& options);

/// |b - M psi| in FP64, for a solution of `Task::solve`.
double residual_on_host(const Problem& problem, const Answer& solution,
                        const CheckOptions& options);

}  // namespace wse::qcd
