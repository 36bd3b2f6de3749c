#include "programs/qcd/input/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "programs/qcd/input/gauge_file.hpp"

namespace wse::qcd {
namespace {

Lattice read_lattice(Keys& program) {
  Lattice lattice{{4, 4, 4, 8}};
  if (program.has("lattice")) {
    const std::vector<int> extents = program.integers("lattice", {2, longest_extent});
    if (extents.size() != axes || std::ranges::any_of(extents, [](int n) { return n % 2 != 0; })) {
      throw Refusal(program.where("lattice"),
                    "'lattice' takes four even numbers: the sites along x, y, z and t");
    }
    std::ranges::copy(extents, lattice.extents.begin());
  }
  return lattice;
}

GaugeField read_made_links(Keys& program) {
  const Lattice lattice = read_lattice(program);
  const bool are_unit = program.choice("links", {"random", "unit"}, 0) == 1;
  const int seed = program.integer("seed", {0, std::numeric_limits<int>::max()}, 1);
  return are_unit ? unit_links(lattice) : random_links(lattice, seed);
}

GaugeField read_links_of_file(Keys& program, std::vector<std::string>& warnings) {
  for (const std::string_view key : {"lattice", "links", "seed"}) {
    if (program.has(key)) {
      throw Refusal(
          program.where(key),
          fmt::format("'{}' cannot stand beside 'gauge', whose file gives the lattice and "
                      "its links",
                      key));
    }
  }
  const InputFile file = program.file("gauge");
  const GaugeFile gauge = read_gauge_file(file);
  if (!gauge.has_checksum) {
    warnings.push_back(fmt::format("{} has no checksum", file.name));
  }
  return gauge.field;
}

}  // namespace

Settings read_settings(Keys& program) {
  Settings settings{.where = program.where(program.has("gauge") ? "gauge" : "lattice")};
  Problem& problem = settings.problem;
  problem.task = static_cast<Task>(program.choice("task", {"hop", "solve", "pion"}, 1));
  problem.kappa = program.real("kappa", {0, 1}, problem.kappa);
  problem.is_antiperiodic = program.choice("time_boundary", {"periodic", "antiperiodic"}, 1) == 1;
  problem.tolerance = program.real("tolerance", {1e-12, 0.1}, problem.tolerance);
  problem.most_iterations =
      program.integer("max_iterations", {1, 1'000'000}, problem.most_iterations);
  problem.gauge = program.has("gauge") ? read_links_of_file(program, settings.warnings)
                                       : read_made_links(program);
  return settings;
}

}  // namespace wse::qcd
