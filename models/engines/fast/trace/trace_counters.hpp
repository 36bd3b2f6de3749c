#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "models/chip/counters.hpp"
#include "models/support/invariant.hpp"

namespace wse::fast {

/// The only stalls within a trace.
inline constexpr EnumSet<Stall> hazard_stalls = stalls_of_kind(StallKind::hazard);

/// The counters that a trace can move: busy cycles, hazards and events. They take few bytes, since
/// a PE adds to them after every trace.
class TraceCounters {
 public:
  TraceCounters() = default;
  /// If any count is too large, there is never room for these.
  explicit TraceCounters(Counters counters) {
    for_each_pair(counters, [](Count& count, std::int64_t& full) {
      count = std::min<std::int64_t>(std::exchange(full, 0), too_many);
    });
    check_invariant(counters == Counters{}, "a trace stalls only for hazards");
    counts_.back() = std::ranges::max(counts_);
  }

  bool has_room_for(const TraceCounters& other) const {
    return counts_.back() + other.counts_.back() < too_many;
  }

  TraceCounters& operator+=(const TraceCounters& other) {
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (std::size_t index = 0; index < counts_.size(); ++index) {
      counts_[index] += other.counts_[index];
    }
    return *this;
  }

  Cycles busy() const {
    return counts_.front();
  }

  void empty_into(Counters& counters) {
    for_each_pair(counters, [](Count& count, std::int64_t& full) { full += count; });
    counts_ = {};
  }

 private:
  using Count = std::uint16_t;
  static constexpr int too_many = std::numeric_limits<Count>::max();

  template <class Visit>
  void for_each_pair(Counters& counters, const Visit& visit) {
    auto* count = counts_.begin();
    visit(*count++, counters.busy);
    for (const Stall cause : hazard_stalls) {
      visit(*count++, counters.stalled[cause]);
    }
    for (const EventCounter& counter : event_counters) {
      visit(*count++, counters.*counter.field);
    }
  }

  /// The last is a bound on the others.
  std::array<Count, 1 + hazard_stalls.size() + event_counters.size() + 1> counts_{};
};

}  // namespace wse::fast
