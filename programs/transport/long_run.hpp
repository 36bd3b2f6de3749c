#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/support/refusal.hpp"

namespace wse::transport {

/// The work of a run, by what it costs to simulate.
struct Grinds {
  double plain = 0;
  /// With a fixup that does not branch.
  double fixed = 0;
  /// In sweeps that branch on their data.
  double branching = 0;
};

/// What a run that is slow to simulate says before it starts, or nothing for a quick one.
/// `remedy` is a way to ask for less.
std::optional<std::string> long_run_note(const SourceLocation& where, Grinds grinds,
                                         std::string_view remedy);

}  // namespace wse::transport
