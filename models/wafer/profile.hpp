#pragma once

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "models/chip/counters.hpp"
#include "models/chip/geometry.hpp"
#include "models/image/executable.hpp"

namespace wse {

/// The cycles that cores spent at one instruction.
struct InstructionProfile {
  Cycles busy = 0;
  PerStall<Cycles> stalled;

  /// Busy and stalled together.
  Cycles total() const;

  InstructionProfile& operator+=(const InstructionProfile& other);
  bool operator==(const InstructionProfile&) const = default;
};

/// Busy cycles by place and time, in squares of tiles and equal spans of cycles. Its size is
/// bounded whatever the wafer and the run: when the spans run out, they merge in pairs.
class Activity {
 public:
  static constexpr int max_blocks_across = 64;
  static constexpr Cycles max_spans = 512;
  /// Many blocks get fewer spans.
  static constexpr std::size_t max_counts = 524'288;

  Activity() = default;
  explicit Activity(Area tiles);

  std::size_t block_of(Coord at) const;
  /// Counts so many busy cycles from `from` up to `end`. `busy_before(cycle)` says how many of them
  /// lie before a cycle in between.
  template <class BusyBefore>
  void add(std::size_t block, Cycle from, Cycle end, Cycles busy, const BusyBefore& busy_before) {
    Cycles counted = 0;
    for (Cycle stop = end_of_span(from); stop < end; stop = end_of_span(from)) {
      const Cycles before = busy_before(stop);
      add_within_span(block, from, before - std::exchange(counted, before));
      from = stop;
    }
    add_within_span(block, from, busy - counted);
  }
  /// Counts `length` busy cycles in a row.
  void add(std::size_t block, Cycle from, Cycles length) {
    add(block, from, from + length, length, [from](Cycle cycle) { return cycle - from; });
  }

  /// Tiles along a block's side. The blocks at the north and east edges may be cut short.
  int block_side() const { return block_side_; }
  /// Numbered from (0, 0) in the south-west.
  Area blocks() const { return blocks_; }
  /// A power of two.
  Cycles span_cycles() const { return Cycles{1} << span_shift_; }
  Cycle end_of_span(Cycle cycle) const { return Cycle{(number(cycle) | (span_cycles() - 1)) + 1}; }
  /// For each span up to the last with a busy cycle, the busy cycles of each block.
  const std::vector<std::vector<Cycles>>& spans() const { return spans_; }

  /// Adds what was counted elsewhere for the same tiles.
  Activity& operator+=(Activity other);
  bool operator==(const Activity&) const = default;

 private:
  void add_within_span(std::size_t block, Cycle cycle, Cycles busy) {
    if (number(cycle) >> span_shift_ >= std::ssize(spans_)) [[unlikely]] {
      if (busy == 0) {
        return;
      }
      extend_to(cycle);
    }
    spans_[number(cycle) >> span_shift_][block] += busy;
  }
  void extend_to(Cycle cycle);
  void merge_spans();

  Area tiles_;
  int block_side_ = 1;
  Area blocks_;
  Cycles most_spans_ = max_spans;
  int span_shift_ = 0;
  std::vector<std::vector<Cycles>> spans_;
};

/// Where a run's time went, in more detail than its counters give.
struct Profile {
  /// For each executable of the image, an entry for each instruction, summed over its cores.
  /// A busy cycle counts for the instruction that issued, and a stall for the one at which the
  /// main thread stood. Cycles before the launch, between tasks and after the halt count for none.
  std::map<const Executable*, std::vector<InstructionProfile>> instructions;
  /// Of the working PEs.
  Activity activity;

  /// Adds what was counted elsewhere for the same image.
  Profile& operator+=(Profile other);
  bool operator==(const Profile&) const = default;
};

/// Whether a stall of this cause counts for an instruction.
constexpr bool is_profiled(Stall cause) {
  return cause != Stall::launch && cause != Stall::idle && cause != Stall::halted;
}

}  // namespace wse
