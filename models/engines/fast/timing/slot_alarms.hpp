#pragma once

#include "models/engines/fast/timing/stream_planes.hpp"

namespace wse::fast {

/// For the cores of a block that share their issue slot: when each must next be looked at.
class SlotAlarms {
 public:
  explicit SlotAlarms(const Planes& planes);
  SlotAlarms(const SlotAlarms&) = delete;

  /// In the cycle that the planes have been stepped in. `no_queue` always is.
  bool is_ready(Demand demand, unsigned bit) const { return ready_[index_of(demand)].test(bit); }

  /// A core is due in each cycle in which a demand that it watches can be met.
  void watch(Demand demand, unsigned bit, bool is_watching) {
    watching_[index_of(demand)].assign(bit, is_watching);
    watched_[demand.wavelets - 1].insert(demand.queue);
  }

  /// `now` is the first cycle that the core has not simulated.
  bool has_alarm(unsigned bit, Cycle now) const { return alarms_[bit].rings >= now; }
  /// A core that has no microthread running `may_sleep_through` to the alarm, however far that is.
  /// Any other is woken before the cycles that it has lost are forgotten.
  void set_alarm(unsigned bit, Cycle now, Cycle due, bool may_sleep_through);
  void cancel_alarm(unsigned bit, Cycle now);

  /// Whether any main thread is at work.
  bool has_alarms() const { return !wheel_.is_empty(); }

  /// After the planes' step. Lets the microthreads that stream have their turns, and lists the
  /// cores that are due. Returns whether a microthread has issued.
  bool take_due_cores(Planes& planes, Cycle now, std::vector<unsigned>& cores);

  StreamPlanes streams;

 private:
  struct Alarm {
    Cycle rings{-1};
    /// If this is later, the alarm is only set again.
    Cycle due{-1};
  };

  static std::size_t index_of(Demand demand) {
    return (demand.wavelets - 1) * (number(no_queue) + 1) + number(demand.queue);
  }

  TimingWheel wheel_;
  /// These two have an entry for each demand. The second is null for a queue that no core has.
  std::vector<Plane> watching_;
  std::vector<PlaneRef> ready_;
  /// For each number of wavelets.
  std::vector<CoreQueueSet> watched_;
  Plane everywhere_;
  std::array<Alarm, block_tiles> alarms_;
};

}  // namespace wse::fast
