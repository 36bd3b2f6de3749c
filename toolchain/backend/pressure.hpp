#pragma once

#include <span>
#include <vector>

#include "toolchain/backend/code.hpp"

/// Register pressure. Scheduling comes before register allocation, so both schedulers use this to
/// avoid an order that would spill.
namespace wse::compiler {

/// How many operands of the whole code name each register.
std::vector<int> count_occurrences(const Code& code);

/// The registers that straight code needs, as that depends on its order. A local register is one
/// that is written once, before it is read, and is named nowhere else.
struct Pressure {
  Pressure(std::span<const Line> lines, const std::vector<int>& occurrences);

  /// For each line, in numbers from 0 up to `locals`.
  std::vector<int> written;
  std::vector<std::vector<int>> read;
  int locals = 0;
  /// The other registers that the lines name. They count as needed throughout.
  int others = 0;

  bool operator==(const Pressure&) const = default;
};

}  // namespace wse::compiler
