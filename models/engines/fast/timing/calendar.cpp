#include "models/engines/fast/timing/calendar.hpp"

#include <utility>

namespace wse::fast {

void Calendar::wake_when_ready(Cycle from, Cycle now, unsigned bit, CoreQueueSet queues) {
  awaited_[bit] = queues;
  if (from == now) {
    begin_waiting(bit);
  } else if (!queues.empty()) {
    wake_at(from, bit);
  }
}

std::span<const std::uint16_t> Calendar::take_due_cores(const Planes& planes, Cycle now) {
  due_.clear();
  for (const std::uint16_t bit : day(now).alarms) {
    bool is_due = awaited_[bit].empty();
    for (const CoreQueue queue : awaited_[bit]) {
      is_due = is_due || planes.queue(queue).ready.test(bit);
    }
    if (is_due) {
      awaited_[bit] = {};
      due_.push_back(bit);
    } else {
      begin_waiting(bit);
    }
  }
  day(now).alarms.clear();

  for (const BufferId buffer : planes.refilled) {
    if (const CoreQueue queue = core_queue_of(buffer); waited_for_.contains(queue)) {
      (waiting_[queue] & planes.copy_of(planes.queue(queue).ready)).for_each([&](unsigned bit) {
        end_waiting(bit);
        due_.push_back(bit);
      });
    }
  }
  return due_;
}

void Calendar::begin_waiting(unsigned bit) {
  waited_for_ |= awaited_[bit];
  for (const CoreQueue queue : awaited_[bit]) {
    waiting_[queue].set(bit);
  }
}

void Calendar::end_waiting(unsigned bit) {
  for (const CoreQueue queue : std::exchange(awaited_[bit], {})) {
    waiting_[queue].reset(bit);
  }
}

}  // namespace wse::fast
