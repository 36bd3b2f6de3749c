#pragma once

#include <set>

#include "toolchain/backend/code.hpp"

namespace wse::compiler {

/// A loop each of whose operations can be done for all rounds at once.
struct VectorLoop {
  NodeId counter{};
  int length = 0;
  /// The nodes that differ from round to round.
  std::set<NodeId> varying;
  /// Then `length` is a count with which the loop is sure to leave an array.
  bool has_run_time_length = false;
};

/// Decides whether a counted loop can become vector instructions. Its body must be straight code
/// with affine indices. No round may touch what another one stores, a variable must be a reduction,
/// and sends and receives must keep their order. Temporary vectors must be short, at the longest
/// count that its arrays allow if that is not a constant.
std::optional<VectorLoop> vectorize(const Context& context, const Statement& loop);

}  // namespace wse::compiler
