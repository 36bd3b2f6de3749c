#pragma once

#include <utility>

#include "models/engines/fast/core/pe.hpp"
#include "models/engines/fast/host/prefetch.hpp"

namespace wse::fast {

using ComputeOps = void (*)(Pe&, const Op* first, const Op* end, const Word* constants);
/// For the host's best instruction set. It leaves `next_op` alone. Only operations of the PE's
/// present trace may use a queue or the clock.
extern const ComputeOps compute_ops;

/// Takes one PE's values through its trace up to `end_op`, with its own memory and streams. These
/// must be at home and have room, and it must not have waited since any `clock` on the way.
inline void compute_scalar(Pe& pe, std::int32_t end_op) {
  if (pe.next_op < end_op) {
    const Op* const ops = pe.trace()->ops.data();
    compute_ops(pe, ops + std::exchange(pe.next_op, end_op), ops + end_op,
                pe.trace()->constants.data());
  }
}

/// Has the host fetch what a PE will compute with, by the pointers in its state.
inline void prefetch_places(const Pe& pe) {
  for (const Address word : pe.last_stores) {
    if (const Address address = word * word_bytes; pe.pages.holds(address)) {
      prefetch(pe.readable(address));
    }
  }
  if (const Stream* output = pe.outputs.front()) {
    // With the start of its home.
    prefetch(output, 3 * cache_line_bytes);
  }
  for (const Reader& reader : std::span(pe.inputs).first(max_queues)) {
    if (reader.stream != nullptr) {
      prefetch(&reader.front());
    }
  }
}

}  // namespace wse::fast
