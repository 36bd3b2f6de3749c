#include "programs/qcd/output/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <ostream>

#include "models/support/quantity.hpp"
#include "models/wafer/digest.hpp"
#include "programs/workload/zoned_figures.hpp"

namespace wse::qcd {
namespace {

// The field's usual counts, for a site of the result.
constexpr double flops_of_a_hop = 1320;
/// Four hops, and seven multiply-adds or squared norms of spinors.
constexpr double flops_of_an_iteration = 4 * flops_of_a_hop + 7 * 2 * reals_in_a_spinor;
/// A solve applies D twice before its iterations, and twice after them.
constexpr double flops_around_a_solve = 4 * flops_of_a_hop;

/// FP32 gets the true residual to about 3e-7, unless the operator is nearly singular.
constexpr double suspect_true_residual = 1e-4;
/// The solver cannot take its squared residual far enough below this.
constexpr double least_resolved_correlator = 1e-24;

void write_field(std::ostream& stream, const Lattice& lattice, std::span<const double> values) {
  stream << "x,y,z,t,spin,colour,re,im\n";
  for (std::size_t entry = 0; 2 * entry < values.size(); ++entry) {
    const Site site = lattice.site_at(entry / colours / spins);
    stream << fmt::format("{},{},{},{},{},{},{},{}\n", site[0], site[1], site[2], site[3],
                          entry / colours % spins, entry % colours,
                          static_cast<float>(values[2 * entry]),
                          static_cast<float>(values[2 * entry + 1]));
  }
}

void write_correlator(std::ostream& stream, std::span<const double> values) {
  stream << "t,value\n";
  for (std::size_t t = 0; t < values.size(); ++t) {
    stream << fmt::format("{},{}\n", t, static_cast<float>(values[t]));
  }
}

std::int64_t total_iterations(const Answer& answer) {
  std::int64_t total = 0;
  for (const Convergence& source : answer.sources) {
    total += source.iterations;
  }
  return total;
}

/// For an even site.
double flops_of_the_run(const Problem& problem, const Answer& answer) {
  return problem.task == Task::hop
             ? 2 * flops_of_a_hop
             : flops_of_an_iteration * static_cast<double>(total_iterations(answer)) +
                   flops_around_a_solve * problem.sources();
}

void add_convergence(Results& results, const Problem& problem, const Answer& answer) {
  const auto worst = [&](double Convergence::*residual) {
    return std::ranges::max(answer.sources, {}, residual).*residual;
  };
  const double normal = worst(&Convergence::normal_residual);
  const double left = worst(&Convergence::true_residual);
  const bool converged = std::ranges::all_of(
      answer.sources, [&](const Convergence& source) { return problem.has_converged(source); });
  results.metrics.insert(results.metrics.end(),
                         {{"iterations", total_iterations(answer), "iterations"},
                          {"converged", converged, ""},
                          {"normal_residual", normal, ""},
                          {"residual", left, "true residual"}});
  if (!converged) {
    const int iterations =
        std::ranges::max(answer.sources, {}, &Convergence::iterations).iterations;
    results.warnings.push_back(fmt::format("the solver's residual is still {:.2g} after {}", normal,
                                           quantity(iterations, "iteration")));
  } else if (left > std::max(suspect_true_residual, 100 * problem.tolerance)) {
    results.warnings.push_back(
        fmt::format("the solver has stopped, but the true residual is {:.2g}; the operator is "
                    "nearly singular at this kappa",
                    left));
  }
}

void add_phases(Results& results, const PhaseCycles& phases, double peak_of_a_pe) {
  const double whole = std::accumulate(phases.begin(), phases.end(), 0.0);
  results.metrics.insert(
      results.metrics.end(),
      {{"operator_percent_of_peak", 100 * flops_of_a_hop / whole / peak_of_a_pe, "% of peak in D"},
       {"cycles_per_site", whole, ""},
       {"project_cycles_per_site", phases[0], ""},
       {"exchange_cycles_per_site", phases[1], ""},
       {"add_ahead_cycles_per_site", phases[2], ""},
       {"add_behind_cycles_per_site", phases[3], ""}});
  results.summary_rows.emplace_back(
      "Phases", fmt::format("{:.0f} cycles a site in D: {:.0f} to project, {:.0f} to exchange, "
                            "{:.0f} to add from ahead, {:.0f} from behind",
                            whole, phases[0], phases[1], phases[2], phases[3]));
}

}  // namespace

std::string output_name(Task task) {
  constexpr std::array names{"hop.csv", "solution.csv", "pion.csv"};
  return names[static_cast<std::size_t>(task)];
}

Results results_of_run(const Image& image, const Outcome& outcome, const Problem& problem,
                       const Decomposition& cut) {
  const auto answer = std::make_shared<const Answer>(read_answer(image, outcome, problem, cut));
  Results results{.digest = digest_of(std::as_bytes(std::span(answer->values)))};
  results.files.push_back({output_name(problem.task), [answer, &problem](std::ostream& stream) {
                             if (problem.task == Task::pion) {
                               write_correlator(stream, answer->values);
                             } else {
                               write_field(stream, problem.lattice(), answer->values);
                             }
                           }});
  if (problem.task != Task::hop) {
    add_convergence(results, problem, *answer);
  }
  const auto is_unresolved = [](double value) { return value < least_resolved_correlator; };
  if (const auto first = std::ranges::find_if(answer->values, is_unresolved);
      problem.task == Task::pion && problem.kappa > 0 && first != answer->values.end()) {
    results.warnings.push_back(
        fmt::format("from t = {} on, the correlator falls below {:g}, which FP32 cannot resolve",
                    first - answer->values.begin(), least_resolved_correlator));
  }

  const auto sites = static_cast<std::int64_t>(cut.block().sites());
  const double peak = working_peak_fp32_flops(image);
  const double flops_a_cycle = flops_of_the_run(problem, *answer) *
                               static_cast<double>(cut.lattice.sites()) / 2 /
                               static_cast<double>(outcome.cycles);
  results.metrics.insert(results.metrics.end(),
                         {{"sites_per_pe", sites, ""},
                          {"tflops", flops_a_cycle * image.chip.clock_mhz / 1e6, "TFLOP/s"},
                          {"percent_of_peak", 100 * flops_a_cycle / peak, "% of peak"}});
  results.summary_rows.emplace_back(
      "Lattice", fmt::format("{}, with {} across the grid and {} up it: {} sites a PE",
                             to_string(cut.lattice), "xyzt"[cut.mu[0]], "xyzt"[cut.mu[1]], sites));
  add_phases(results, read_phase_cycles(image, outcome, cut),
             peak / static_cast<double>(cut.grid().size()));
  return results;
}

}  // namespace wse::qcd
