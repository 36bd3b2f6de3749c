#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/chip/chip.hpp"
#include "toolchain/backend/code.hpp"

/// The dependence graph of straight code, or of a loop's body with the edges that lead to later
/// rounds. Registers, descriptors, the fabric and barriers are followed from writer to readers.
/// Accesses to memory are compared in pairs: by alias analysis, and within one buffer by their
/// affine indices.
namespace wse::compiler {

/// The most iterations of a loop that are in flight.
inline constexpr int max_stages = 4;

/// Line `to` must issue after line `from` of `distance` rounds before.
struct Dependence {
  enum class Kind : std::uint8_t {
    value,   ///< it takes the result, or touches the same memory
    fabric,  ///< sends and receives keep their order
    reuse,   ///< it overwrites a register that is still needed
  };

  int from = 0;
  int to = 0;
  int distance = 0;
  /// From the start of one to the start of the other, at least.
  int cycles = 0;
  Kind kind{};

  bool operator==(const Dependence&) const = default;
};

/// Straight code as a scheduler sees it.
struct DependenceGraph {
  /// The cycles for which each line holds the issue slot.
  std::vector<int> slots;
  /// Those within a round lead from a lower number to a higher.
  std::vector<Dependence> dependences;

  int size() const { return static_cast<int>(slots.size()); }
  bool operator==(const DependenceGraph&) const = default;
};

/// Whether two lines, the second `iterations` later, may touch memory that one of them writes.
bool may_collide(const Code& code, const Line& first, const Line& second, int iterations);

DependenceGraph find_dependences(const Code& code, const Chip& chip, std::span<const Line> lines,
                                 bool repeats);

}  // namespace wse::compiler
