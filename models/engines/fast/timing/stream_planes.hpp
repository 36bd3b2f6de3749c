#pragma once

#include <vector>

#include "models/engines/fast/timing/planes.hpp"
#include "models/pe/microthreads.hpp"

namespace wse::fast {

/// Microthreads that take turns at the issue slot, as logic on planes.
///
/// A core **streams** while its main thread is sure to give way to them, and they have one queue
/// each and equal priority. Their steps then hang only on the queues. Each gets a quota of
/// steps, and the main thread hears afterwards which cycles it has lost.
class StreamPlanes {
 public:
  static constexpr int quota_digits = 7;
  static constexpr int most_quota = (1 << quota_digits) - 1;
  /// How far back the stolen cycles are remembered.
  static constexpr int history_cycles = 128;
  /// How many of them can be asked for together.
  static constexpr int most_cycles_at_once = 56;

  /// For each of a core's microthreads, before `start`.
  void grant(unsigned bit, MicrothreadId id, Demand demand, int quota, MicrothreadId last_turn);
  void start(unsigned bit) { threads_.cores.set(bit); }
  void stop(unsigned bit) { threads_.cores.reset(bit); }
  /// For each of them, after `stop`. Gives what is left of the quota.
  int take_back(unsigned bit, MicrothreadId id, Demand demand);
  /// Whether the microthread comes after the last that has had a turn.
  bool comes_first(unsigned bit, MicrothreadId id) const {
    return threads_.all[id].comes_first.test(bit);
  }
  /// The cores in which a microthread has had the slot in the last step.
  const Plane& stolen() const { return stolen_; }
  /// The same for one core, with a bit for each of `count` cycles.
  std::uint64_t stolen_cycles(unsigned bit, Cycle first, int count) const;

  /// After the planes' step. It leaves out the cores that are `due` to be stepped singly, and adds
  /// those whose microthread has used up its quota. Returns whether any has issued.
  bool step(Planes& planes, Cycle now, Plane& due);

  /// The cores in which the steps of a microthread make one demand.
  struct Way {
    Plane cores;
    Demand demand;
  };
  struct Thread {
    std::vector<Way> ways;
    Plane comes_first;
    std::array<Plane, quota_digits> quota;
    /// Of the last cycle in which it had any.
    Plane bids;
  };
  struct Threads {
    /// The cores that stream.
    Plane cores;
    MicrothreadSet in_use;
    EnumArray<MicrothreadId, Thread, max_microthreads> all;
  };
  using WordHistory = std::array<std::uint64_t, history_cycles>;

 private:
  static std::size_t slot_of(Cycle cycle) {
    return static_cast<std::size_t>(number(cycle)) % history_cycles;
  }

  Threads threads_;
  Plane stolen_;
  /// For each word of that plane, so that a core's cycles lie side by side.
  std::array<WordHistory, Plane::word_count> history_{};
};

}  // namespace wse::fast
