#include "programs/qcd/mapping/kernels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "toolchain/translate.hpp"

namespace wse::qcd {
namespace {

/// A site's links alone take this much.
constexpr int least_bytes_of_a_site = 2 * axes * colours * colours * word_bytes;

class KernelCompiler {
 public:
  KernelCompiler(const Problem& problem, const Decomposition& cut, const FileReader& sources,
                 const Chip& chip)
      : problem_(problem), cut_(cut), sources_(sources), chip_(chip) {}

  std::shared_ptr<const Executable> run(const SourceLocation& where) const {
    if (auto kernel = if_it_fits(cut_.block())) {
      return kernel;
    }
    const int most = most_sites();
    if (most > 0) {
      throw Refusal(where, advice(most));
    }
    try {
      return compile({{1, 1, 2, 2}});
    } catch (const Refusal& refusal) {
      throw Refusal(where, fmt::format("this chip cannot run qcd: {}", refusal.cause()));
    }
  }

 private:
  std::shared_ptr<const Executable> compile(const Lattice& block) const {
    Constants constants{{"PES_0", cut_.rings[0].size}, {"PES_1", cut_.rings[1].size}};
    for (int axis = 0; axis < axes; ++axis) {
      constants[fmt::format("EXTENT_{}", axis)] = block.extents[axis];
      constants[fmt::format("MU_{}", axis)] = cut_.mu[axis];
    }
    if (problem_.task == Task::hop) {
      return translate(sources_, "kernels/hop.kernel", chip_, constants).executable;
    }
    const int slices = problem_.task == Task::pion ? cut_.lattice.extents[time_axis] : 0;
    constants.insert({{"KAPPA", problem_.kappa},
                      {"TOLERANCE", problem_.tolerance},
                      {"ITERATIONS", problem_.most_iterations},
                      {"SOURCES", problem_.sources()},
                      {"SLICES", slices}});
    return translate(sources_, "kernels/solver.kernel", chip_, constants).executable;
  }

  /// Null if it does not.
  std::shared_ptr<const Executable> if_it_fits(const Lattice& block) const {
    try {
      return block.sites() * least_bytes_of_a_site <= static_cast<std::size_t>(chip_.memory_bytes)
                 ? compile(block)
                 : nullptr;
    } catch (const Refusal&) {
      return nullptr;
    }
  }

  /// Bisects over blocks of 2 x 2n sites that are smaller than the one that was refused.
  int most_sites() const {
    const std::size_t refused =
        std::min<std::size_t>(cut_.block().sites(), chip_.memory_bytes / least_bytes_of_a_site);
    int fitting = 0;
    for (auto failing = static_cast<int>((refused + 3) / 4); failing - fitting > 1;) {
      const int middle = (fitting + failing) / 2;
      (if_it_fits({{1, 1, 2, 2 * middle}}) ? fitting : failing) = middle;
    }
    return 4 * fitting;
  }

  std::string advice(int most) const {
    const Lattice block = cut_.block();
    const int whole = block.extents[2] * block.extents[3];
    const std::string limit =
        fmt::format("a PE of {} bytes holds about {} sites", chip_.memory_bytes, most);
    if (whole > most) {
      return fmt::format(
          "{}, but the lattice's two shortest axes stay whole in each, and they have {} x {}; "
          "shorten those, or raise chip.memory_bytes",
          limit, block.extents[2], block.extents[3]);
    }
    const std::string excess = fmt::format("{}, but this grid gives each {}", limit, block.sites());
    Decomposition finest = cut_;
    for (int axis = 0; axis < spread_axes; ++axis) {
      finest.rings[axis].size = ring_sizes(cut_.lattice.extents[cut_.mu[axis]]).back();
    }
    if (std::cmp_greater(finest.block().sites(), most)) {
      return fmt::format("{}; shorten the longest axes to {}", excess, longest_ring);
    }
    return fmt::format("{}; a grid of {} x {} would give each {}", excess, finest.grid().width,
                       finest.grid().height, finest.block().sites());
  }

  const Problem& problem_;
  const Decomposition& cut_;
  const FileReader& sources_;
  const Chip& chip_;
};

}  // namespace

ZonedProgram kernel_for(const Problem& problem, const Decomposition& cut, const FileReader& sources,
                        const SourceLocation& where) {
  return ZonedProgram(
      [&](const Chip& chip) { return KernelCompiler(problem, cut, sources, chip).run(where); });
}

}  // namespace wse::qcd
