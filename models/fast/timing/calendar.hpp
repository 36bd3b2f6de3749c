#pragma once

#include "models/fast/tape/cue.hpp"
#include "models/fast/timing/plane.hpp"

namespace wse::fast {

/// A core may work out so many beats ahead of the planes.
inline constexpr int most_beats_ahead = 64;

/// The cycle in which each core comes to its next cue, as a week and a day. A plane for each cycle
/// would not stay in the host's cache.
class Calendar {
 public:
  Plane& day_of(Cycle cycle) { return days_[index_of(cycle) % days_.size()]; }
  Plane& week_of(Cycle cycle) { return weeks_[index_of(cycle) / days_.size() % weeks_.size()]; }

  void enter(unsigned bit, Cycle cycle) {
    day_of(cycle).set(bit);
    week_of(cycle).set(bit);
  }

  void cancel(unsigned bit) {
    for (Plane& day : days_) {
      day.reset(bit);
    }
    for (Plane& week : weeks_) {
      week.reset(bit);
    }
  }

  bool is_empty() const { return std::ranges::none_of(days_, &Plane::any); }

 private:
  static constexpr std::size_t week_days = 8;

  static std::size_t index_of(Cycle cycle) { return number(cycle); }

  std::array<Plane, week_days> days_;
  std::array<Plane, (most_beats_ahead + cue_reach) / week_days> weeks_;
};

}  // namespace wse::fast
