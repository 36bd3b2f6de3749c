#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "models/fast/fast_wafer.hpp"
#include "models/wafer/outcome.hpp"
#include "tests/engines/random_case.hpp"

namespace wse::test {

/// An engine that is held against `simulate`.
struct Contender {
  std::string_view name;
  Outcome (*run)(const Image& image, const RunOptions& options) = nullptr;
  /// SystemC elaborates once in a process, so each such run is made in a forked child.
  bool elaborates = false;
};

std::span<const Contender> contenders();

/// Runs a case to its end, and again to a random cycle before that. `expected` is what `simulate`
/// gives at `random_case_limit`. Gives the first difference, if there is one.
std::optional<std::string> disagreement(const Contender& contender, const RandomCase& random,
                                        const Outcome& expected);

/// Rounds, epochs and tapes so short, and rows so far apart, that even a little case has many of
/// each, and blocks enough for three threads.
FastOptions in_small_pieces(const Image& image);

}  // namespace wse::test
