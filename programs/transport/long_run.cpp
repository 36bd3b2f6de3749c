#include "programs/transport/long_run.hpp"

#include <fmt/core.h>

namespace wse::transport {
namespace {

// Rounded from runs of sweep3d/large and of SNAP decks, for one thread of a 2.6 GHz Xeon.
constexpr double plain_grind_seconds = 1e-7;
constexpr double fixed_grind_seconds = 2.5e-7;
constexpr double branching_grind_seconds = 1.5e-6;

constexpr double minute = 60;
constexpr double hour = 60 * minute;
constexpr double day = 24 * hour;

std::string rough_time(double seconds) {
  if (seconds < 2 * hour) {
    return fmt::format("{:.0f} minutes", seconds / minute);
  }
  return seconds < 2 * day ? fmt::format("{:.0f} hours", seconds / hour)
                           : fmt::format("{:.0f} days", seconds / day);
}

}  // namespace

std::optional<std::string> long_run_note(const SourceLocation& where, Grinds grinds,
                                         std::string_view remedy) {
  const double seconds = grinds.plain * plain_grind_seconds + grinds.fixed * fixed_grind_seconds +
                         grinds.branching * branching_grind_seconds;
  if (seconds < 5 * minute) {
    return std::nullopt;
  }
  return fmt::format("{}: note: some {:.0e} grinds will take roughly {} to simulate; for less, {}",
                     where.file, grinds.plain + grinds.fixed + grinds.branching,
                     rough_time(seconds), remedy);
}

}  // namespace wse::transport
