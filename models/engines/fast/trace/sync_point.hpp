#pragma once

#include <cstdint>
#include <vector>

#include "models/chip/types.hpp"

namespace wse::fast {

/// A queue that a core may have to wait for: first the output queues, then the input queues.
enum class CoreQueue : std::uint8_t {};
inline constexpr CoreQueue no_queue{2 * max_queues};
using CoreQueueSet = EnumSet<CoreQueue, std::uint16_t>;

constexpr CoreQueue output_queue(int queue) {
  return static_cast<CoreQueue>(queue);
}
constexpr CoreQueue input_queue(int queue) {
  return static_cast<CoreQueue>(max_queues + queue);
}

/// So many wavelets at once, to be taken from a queue or put into it.
struct Demand {
  CoreQueue queue = no_queue;
  std::uint8_t wavelets = 1;

  bool operator==(const Demand&) const = default;
};

/// What must be done when a core has passed a sync point, beside arming the next.
enum class SyncAction : std::uint8_t {
  compute,  ///< values are due, unless they are deferred
  read_clock,
  read_clock_upper,
  send_token,  ///< it sends the trace's `token`
  start_task,  ///< a wavelet starts a task, so the core is idle while it waits
  choose,      ///< any of the trace's `candidates` may start
  launch,      ///< it starts the trace's microthread
  end_trace,
};
using SyncActions = EnumSet<SyncAction, std::uint8_t>;
inline constexpr SyncActions clock_actions{SyncAction::read_clock, SyncAction::read_clock_upper};

/// Sync points lie less than this many beats apart. Long stretches get some that do nothing.
inline constexpr int max_sync_gap = 64;
/// A core takes at most this many wavelets from a queue before its values are due.
inline constexpr int max_unread_wavelets = 4;

/// A beat at which the timing has to look at a core on a trace.
struct SyncPoint {
  /// The beats since the sync point before.
  std::uint8_t gap = 0;
  CoreQueue queue = no_queue;
  /// Only for a step that both receives and sends.
  CoreQueue second_queue = no_queue;
  /// Through each of them.
  std::uint8_t wavelets = 1;
  SyncActions actions;
  /// How many sync points from this one on are followed as the trace's repeat pattern says, and
  /// have no action but to compute.
  std::uint8_t run = 0;
  /// The same while values are eager, when those after this one may not even have to compute.
  std::uint8_t eager_run = 0;
  /// Whether this and the one before it only send data, through different queues, and nothing else
  /// is computed between them. Their payloads are then computed ahead together.
  bool joins_send : 1 = false;
  /// Whether it has no action, and the next one needs a queue.
  bool only_leads_to_queue : 1 = false;
  std::int32_t beat = 0;
  /// The operations before this one are complete when the beat is.
  std::int32_t end_op = 0;

  bool only_sends_data() const {
    return queue < input_queue(0) && second_queue == no_queue &&
           actions == SyncActions{SyncAction::compute};
  }
};

/// Of `SyncPoint::run`.
inline constexpr int run_digits = 7;

/// After a sync point at one queue comes one at another, so many beats later.
struct RepeatRule {
  CoreQueue from{};
  CoreQueue to{};
  std::uint8_t gap = 0;
  /// Of the later one.
  std::uint8_t wavelets = 1;

  auto operator<=>(const RepeatRule&) const = default;
};

/// At most one rule from each queue.
using RepeatPattern = std::vector<RepeatRule>;

}  // namespace wse::fast
