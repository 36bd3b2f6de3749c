#pragma once

#include <memory>
#include <vector>

#include "models/engines/fast/host/page_cache.hpp"
#include "models/engines/fast/host/prefetch.hpp"
#include "models/engines/fast/payloads/stream.hpp"
#include "models/engines/fast/trace/trace.hpp"
#include "models/wafer/outcome.hpp"

namespace wse::fast {

class Cursor;
class InterpretedCore;
struct Threads;

/// The part of a core's position on its trace that lies with the core. Only a `Cursor` moves it.
class TracePosition {
 public:
  /// Null once the core has halted or left its traces.
  const Trace* trace() const { return trace_; }
  /// The cycle of the trace's beat 0, moved on by the waits for the fabric up to when the core was
  /// last attended to. `Cursor::origin` has them all.
  Cycle origin() const { return origin_; }

 private:
  friend Cursor;

  const Trace* trace_ = nullptr;
  Cycle origin_{};
  /// The last one that the planes were given.
  const RepeatPattern* pattern_ = nullptr;
};

/// While values are deferred: the traces that a PE's values have yet to go through.
struct alignas(64) PendingOps {
  /// From the trace that its values are in to the last that it is known to take.
  std::vector<const Trace*> traces;
  /// How many of them its timing has left behind.
  std::size_t timed = 0;
  /// The operations that its timing has passed, and those of them that may wait no longer.
  std::int64_t owed_ops = 0;
  std::int64_t overdue_ops = 0;
  /// Whether it takes the first trace's operations with the sends first. That is only for a trace
  /// that its timing has left behind.
  bool has_sends_first = false;
  /// Whether its `WavePlanner` will look at it again anyway.
  bool is_woken = false;
  /// Whether it is on the list of those that can take only part of a trace.
  bool is_stuck = false;

  /// The first trace's operations, in the order in which this PE takes them.
  const OpSequence& first_sequence() const {
    return has_sends_first ? *traces.front()->sends_first : *traces.front();
  }
};

/// A core. It follows a trace for as long as it can, and is interpreted otherwise.
struct alignas(64) Pe {
  Pe();
  Pe(const Pe&) = delete;
  ~Pe();

  /// Where its timing is.
  TracePosition position;
  [[no_unique_address]] PageCache pages;
  /// Where its values are, in that trace or the first of the pending operations.
  std::int32_t next_op = 0;
  bool is_background = false;
  /// Whether an observer acts on its debug lines.
  bool is_watched = false;
  /// Whether its timing is with `threads`, and not with the planes.
  bool shares_slot = false;
  std::uint8_t store_count = 0;
  /// The numbers of the words that it is likely to work on next.
  std::array<std::uint16_t, 4> last_stores{};
  /// Of the traces that it has finished, and not yet in `counters`.
  TraceCounters counts;
  Registers registers{};
  std::array<Stream*, max_queues> outputs{};
  std::array<Reader, input_count> inputs{};

  Coord at;
  PageArena* page_arena = nullptr;
  /// Complete only once it has stopped or left its trace.
  alignas(64) Counters counters;
  Memory memory;
  PendingOps pending;
  /// Null until it launches a microthread on a trace.
  std::unique_ptr<Threads> threads;
  std::unique_ptr<InterpretedCore> interpreted;
  /// How many instructions it is interpreted for before it next tries to go back to a trace, and
  /// when it last did go back.
  std::int64_t instructions_before_return = 0;
  Cycle returned_at{};
  /// Filled in when it stops.
  CoreStatus* status = nullptr;

  const Trace* trace() const { return position.trace(); }
  const std::byte* readable(Address address) const { return pages.readable(memory, address); }
  std::byte* writable(Address address) { return pages.writable(memory, address, *page_arena); }
};

/// Has the host fetch the part of a PE that it computes with, which ends before the clock's inputs.
/// Each further cache line in it costs speed.
inline void prefetch_state(const Pe& pe) {
  const auto* const first = reinterpret_cast<const std::byte*>(&pe);
  prefetch(first, reinterpret_cast<const std::byte*>(&pe.inputs[clock_input]) - first);
}

inline void prefetch_memory(const Pe& pe, const Footprint& footprint) {
  for (const ByteRange range : footprint.touched) {
    prefetch(pe.readable(range.first), range.end - range.first);
  }
}

}  // namespace wse::fast
