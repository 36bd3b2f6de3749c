#pragma once

#include <compare>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "toolchain/backend/code.hpp"

namespace wse::compiler {

/// Finds which registers and spill slots hold which values at each line of a finished function.
///
/// The lines' tags say what a line reads and writes. From there, a forward data-flow analysis
/// follows each value through copies and branches until it is overwritten, and keeps what holds on
/// every path. It runs at the first question, so that only a debugger pays for it.
class ValueLocations {
 public:
  /// A register by its number, or a spill slot from `register_count` on.
  using Location = int;

  struct Fact {
    Location location = 0;
    ValueId value{};
    /// In pipelined code, several iterations' values are there at once.
    std::optional<Iteration> iteration;

    auto operator<=>(const Fact&) const = default;
  };
  using Facts = std::set<Fact>;

  explicit ValueLocations(const Code& code);

  /// If the line `has_begun`, its result may be half written.
  Facts facts_before(std::size_t line, bool has_begun) const;

 private:
  /// What a line does to the facts, in this order.
  struct Effect {
    int label = none;
    /// What lines from here on show by reading it.
    std::vector<Fact> before;
    std::optional<Location> copies;
    std::vector<Location> writes;
    std::vector<Fact> after;
    int goes_to = none;
    bool goes_on = true;
  };

  static Effect effect_of(const Code& code, const Line& line);
  static void apply(const Effect& effect, Facts& facts);
  /// One pass up to a line. Gives the facts there, if any path leads there.
  std::optional<Facts> walk(std::size_t end) const;
  void meet(int label, const Facts& facts) const;

  std::vector<Effect> effects_;
  Facts at_entry_;
  std::set<int> labels_within_rounds_;
  mutable std::map<int, Facts> at_labels_;
  mutable bool has_changed_ = true;
  mutable std::mutex mutex_;
};

}  // namespace wse::compiler
