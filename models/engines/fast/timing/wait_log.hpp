#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "models/chip/counters.hpp"
#include "models/engines/fast/timing/plane.hpp"

namespace wse::fast {

/// The waits of a block's cores in one period, so that a profile can count them for its repeats.
class WaitLog {
 public:
  struct Wait {
    std::uint16_t bit = 0;
    /// In cycles from the period's start.
    std::uint16_t from = 0;
    std::uint16_t end = 0;
    Stall cause{};
  };

  explicit WaitLog(Cycle start) : start_(start) {}

  Cycle start() const { return start_; }
  /// A period with so many waits is not worth the host's memory.
  bool is_full() const { return waits_.size() >= most_waits; }

  void add(unsigned bit, Cycle from, Cycle end, Stall cause) {
    waits_.push_back({static_cast<std::uint16_t>(bit), static_cast<std::uint16_t>(from - start_),
                      static_cast<std::uint16_t>(end - start_), cause});
  }

  /// By counting, since a sort that compares takes as long as all the repeats do.
  void sort_by_core() {
    starts_.assign(block_tiles + 1, 0);
    for (const Wait& wait : waits_) {
      ++starts_[wait.bit];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<Wait> sorted(waits_.size());
    for (auto wait = waits_.rbegin(); wait != waits_.rend(); ++wait) {
      sorted[--starts_[wait->bit]] = *wait;
    }
    waits_ = std::move(sorted);
  }
  /// In order, once it is sorted.
  std::span<const Wait> waits_of(unsigned bit) const {
    return std::span(waits_).subspan(starts_[bit], starts_[bit + 1] - starts_[bit]);
  }

 private:
  static constexpr std::size_t most_waits = std::size_t{256} * block_tiles;

  Cycle start_;
  std::vector<Wait> waits_;
  /// Where each core's waits begin once they are sorted.
  std::vector<std::uint32_t> starts_;
};

}  // namespace wse::fast
