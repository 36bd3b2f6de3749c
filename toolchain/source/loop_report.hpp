#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "models/support/refusal.hpp"

namespace wse {

/// What became of a loop. Cycles are predicted, for a PE that need not wait for the fabric.
struct LoopReport {
  enum class Form : std::uint8_t {
    vector,     ///< the cycles are for all rounds together
    pipelined,  ///< the cycles are for a round
    nest,       ///< the same, with every branch's body but without the rounds of inner loops
  };

  SourceLocation where;
  Form form{};
  int cycles = 0;
  /// No order of the loop's instructions takes fewer.
  int bound = 0;
  /// What sets the bound.
  std::string limit;
  /// The iterations that make up a round, and the rounds that overlap.
  int iterations = 1;
  int stages = 1;
  /// From an iteration's first receive to the end of its last send.
  std::optional<int> receive_to_send;
  /// The loads and stores of values that have no register.
  int spills = 0;
  /// Whether the cycles are those of a round in which the condition of each `if` is false.
  bool skips_branches = false;
};

/// A table with a row for each loop.
std::string to_string(std::span<const LoopReport> loops);

}  // namespace wse
