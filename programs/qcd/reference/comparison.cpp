#include "programs/qcd/reference/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "programs/qcd/reference/host_answer.hpp"

namespace wse::qcd {
namespace {

/// How much further than one rounding of each field the wafer's many roundings may lead.
constexpr double rounding_margin = 20;
/// A residual does not fall evenly, so the reference's may be this much above the wafer's.
constexpr double residual_margin = 10;
/// An allowance above this would let a wrong answer pass.
constexpr double most_allowed = 1e-2;
/// Sums of squares below this have lost digits to FP32's underflow.
constexpr double least_correlator = 1e-30;

struct Measure {
  std::string_view subject;
  double allowed = 0;
};

Measure measure_of(Task task) {
  if (task == Task::pion) {
    return {"correlator", 2e-5};
  }
  return task == Task::hop ? Measure{"field", 2e-6} : Measure{"solution", 5e-6};
}

/// A field's error is a share of its largest number, and the correlator's of each value.
double error_of(Task task, std::span<const double> found, std::span<const double> expected) {
  const double largest = std::abs(std::ranges::max(expected, {}, [](double v) { return v * v; }));
  double worst = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const double scale = task == Task::pion ? std::max(expected[i], least_correlator) : largest;
    const double error = std::abs(found[i] - expected[i]) / scale;
    worst = std::isnan(error) ? std::numeric_limits<double>::infinity() : std::max(worst, error);
  }
  return worst;
}

/// Where rounding changes the answer too much, all that can be asked is how well it solves.
Verdict compare_residuals(const Problem& problem, const Answer& found, const Answer& rounded,
                          const CheckOptions& options) {
  Verdict verdict{.warnings = {"rounding changes this answer by too much to compare it with the "
                               "reference, so only its residual was checked"}};
  Tolerance worst{0, 1};
  for (std::size_t source = 0; source < found.sources.size(); ++source) {
    const double claimed = found.sources[source].true_residual;
    const Tolerance each =
        problem.task == Task::solve
            ? Tolerance{residual_on_host(problem, found, options), 1.1 * claimed + 1e-5}
            : Tolerance{claimed, residual_margin * rounded.sources[source].true_residual};
    if (!(each.error / each.allowed <= worst.error / worst.allowed) && !std::isnan(worst.error)) {
      worst = each;
    }
  }
  // A residual of 1 is that of no solution at all.
  worst.allowed = std::min(worst.allowed, 0.99);
  verdict.matches = worst.error <= worst.allowed;
  verdict.detail =
      fmt::format("the true residual is {:.2g} (allowed: {:.2g})", worst.error, worst.allowed);
  verdict.tolerance = worst;
  return verdict;
}

}  // namespace

Verdict compare_with_host(const Problem& problem, const Answer& found,
                          const CheckOptions& options) {
  const Answer expected = answer_on_host(problem, found.sources, Precision::fp64, options);
  const Measure measure = measure_of(problem.task);
  Tolerance tolerance{error_of(problem.task, found.values, expected.values), measure.allowed};
  std::vector<Convergence> at_worst = expected.sources;
  const auto stopped_early = [&] {
    for (std::size_t source = 0; source < found.sources.size(); ++source) {
      if (problem.has_converged(found.sources[source]) &&
          at_worst[source].normal_residual > residual_margin * problem.tolerance) {
        return true;
      }
    }
    return false;
  };

  // Conjugate gradients magnify rounding, the more so the lighter the quark. A second solve on the
  // host shows by how much.
  if (problem.task != Task::hop && (tolerance.error > tolerance.allowed || stopped_early())) {
    const Answer rounded = answer_on_host(problem, found.sources, Precision::fp32, options);
    tolerance.allowed = std::max(
        measure.allowed, rounding_margin * error_of(problem.task, rounded.values, expected.values));
    if (tolerance.allowed > most_allowed) {
      return compare_residuals(problem, found, rounded, options);
    }
    at_worst = rounded.sources;
  }
  if (stopped_early()) {
    return {false, "the solver stopped before the reference had converged", tolerance};
  }
  const bool matches = tolerance.error <= tolerance.allowed;
  return {matches,
          fmt::format("{} {} {:.2g} {} the FP64 reference (allowed: {:.2g})", measure.subject,
                      matches ? "within" : "is", tolerance.error, matches ? "of" : "from",
                      tolerance.allowed),
          tolerance};
}

}  // namespace wse::qcd
