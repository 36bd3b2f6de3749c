#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "models/chip/geometry.hpp"
#include "models/image/debug_info.hpp"

namespace wse::debugger {

/// For each program, some of its instructions.
using Instructions = std::map<const Executable*, std::set<Address>>;
/// For each program, a variable that is in memory.
using Elements = std::map<const Executable*, SourceVariable>;

/// A reason to stop the wafer: a breakpoint, a watchpoint, or the goal of a step.
struct Trigger {
  /// As the user knows it; 0 for a step.
  int number = 0;
  /// Nothing for any PE.
  std::optional<Coord> pe;

  /// A main thread comes to one of these, whether or not it then has to wait.
  Instructions arrivals;
  /// One of these changes its value.
  Elements watched;
  std::optional<Cycle> cycle;
  bool stops_at_halt = false;
};

struct Hit {
  /// Where the wafer is to stop: the first cycle that starts with the trigger's condition met.
  Cycle cycle{};
  int number = 0;
  /// Nothing for a trigger at a cycle.
  std::optional<Coord> pe;
  /// What watched elements held before.
  std::vector<double> old_values;
};

}  // namespace wse::debugger
