#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "models/chip/counters.hpp"
#include "models/support/invariant.hpp"

namespace wse::fast {

/// The counters that a trace can move: busy cycles, hazards and events. They take few bytes, since
/// a PE adds to them after every trace.
class TraceCounters {
 public:
  TraceCounters() = default;
  explicit TraceCounters(Counters counters) {
    for_each_pair(counters,
                  [](std::uint32_t& count, std::int64_t& full) { count = std::exchange(full, 0); });
    check_invariant(counters == Counters{}, "a trace stalls only for hazards");
    counts_.back() = std::ranges::max(counts_);
  }

  TraceCounters& operator+=(const TraceCounters& other) {
#pragma GCC ivdep
    for (std::size_t index = 0; index < counts_.size(); ++index) {
      counts_[index] += other.counts_[index];
    }
    return *this;
  }

  /// Whether another trace's might not fit. A step can lose thousands of elements at a full FIFO.
  bool is_half_full() const {
    return counts_.back() >> 31 != 0;
  }

  Cycles busy() const {
    return counts_.front();
  }

  void empty_into(Counters& counters) {
    for_each_pair(counters, [](std::uint32_t& count, std::int64_t& full) { full += count; });
    counts_ = {};
  }

 private:
  static constexpr EnumSet<Stall> hazards = stalls_of_kind(StallKind::hazard);

  template <class Visit>
  void for_each_pair(Counters& counters, const Visit& visit) {
    auto* count = counts_.begin();
    visit(*count++, counters.busy);
    for (const Stall cause : hazards) {
      visit(*count++, counters.stalled[cause]);
    }
    for (const EventCounter& counter : event_counters) {
      visit(*count++, counters.*counter.field);
    }
  }

  /// The last is a bound on the others.
  std::array<std::uint32_t, 1 + hazards.size() + event_counters.size() + 1> counts_{};
};

}  // namespace wse::fast
