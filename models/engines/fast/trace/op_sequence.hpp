#pragma once

#include <array>
#include <vector>

#include "models/engines/fast/trace/footprint.hpp"

namespace wse::fast {

/// A trace's operations, in an order in which they can be computed.
struct OpSequence {
  std::vector<Op> ops;
  Footprint footprint;
  /// For each input, the operations that take a wavelet from it.
  std::array<std::vector<std::int32_t>, input_count> receipts;
  /// The operations that make foreseen registers.
  std::vector<std::int32_t> foreseen_ops;

  /// Fills in the rest from the operations.
  void index();
};

/// Moves each operation ahead of the receives that it does not depend on. PEs that send each other
/// one block while they receive the next can then compute a block at a time, not a wavelet.
OpSequence with_sends_first(const OpSequence& sequence);

}  // namespace wse::fast
