#pragma once

#include <array>
#include <span>
#include <vector>

#include "models/engines/fast/timing/planes.hpp"

namespace wse::fast {

/// Joins a block's interpreted cores, which run ahead, to its planes. It holds the pushes and pops
/// that the cores have made in cycles still to be stepped, and knows when each core must go on.
class Calendar {
 public:
  /// Entries lie fewer cycles than this ahead of the planes.
  static constexpr Cycles reach = 256;

  struct Move {
    std::uint16_t bit = 0;
    CoreQueue queue{};
  };

  void add_move(Cycle cycle, unsigned bit, CoreQueue queue) {
    day(cycle).moves.push_back({static_cast<std::uint16_t>(bit), queue});
  }
  void wake_at(Cycle cycle, unsigned bit) { day(cycle).alarms.push_back(bit); }
  /// Wakes a core in the first cycle, from `from` on, in which one of the queues is ready. `now` is
  /// the cycle that the planes have been stepped in.
  void wake_when_ready(Cycle from, Cycle now, unsigned bit, CoreQueueSet queues);

  /// After the planes' step. The list holds until the next call.
  std::span<const std::uint16_t> take_due_cores(const Planes& planes, Cycle now);
  /// Once those cores have run: the moves of this cycle, for the caller to enter and clear.
  std::vector<Move>& moves_at(Cycle now) { return day(now).moves; }

 private:
  struct Day {
    std::vector<std::uint16_t> alarms;
    std::vector<Move> moves;
  };

  Day& day(Cycle cycle) { return days_[static_cast<std::size_t>(number(cycle)) % reach]; }
  void begin_waiting(unsigned bit);
  void end_waiting(unsigned bit);

  /// The cores that wait for each queue, and the queues that any may wait for.
  EnumArray<CoreQueue, Plane, number(no_queue)> waiting_;
  CoreQueueSet waited_for_;
  /// The queues that each core waits for, or will from its alarm on.
  std::array<CoreQueueSet, block_tiles> awaited_;
  std::vector<std::uint16_t> due_;
  std::array<Day, reach> days_;
};

}  // namespace wse::fast
