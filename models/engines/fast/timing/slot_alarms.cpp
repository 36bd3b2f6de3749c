#include "models/engines/fast/timing/slot_alarms.hpp"

#include <algorithm>

namespace wse::fast {
namespace {

constexpr int longest_sleep = std::min(TimingWheel::reach, StreamPlanes::history_cycles) - 2;

}  // namespace

SlotAlarms::SlotAlarms(const Planes& planes) : watched_(planes.widths.ramp) {
  everywhere_.fill(true);
  for (int wavelets = 1; wavelets <= planes.widths.ramp; ++wavelets) {
    for (const BufferId buffer : output_queue_buffers | input_queue_buffers) {
      const BufferEnd* end =
          (is_input_queue(buffer) ? planes.receiving_ends : planes.sending_ends)[buffer];
      ready_.push_back(end != nullptr ? end->ready_for(wavelets) : PlaneRef{});
    }
    ready_.push_back(everywhere_.ref());
  }
  watching_.resize(ready_.size());
}

void SlotAlarms::set_alarm(unsigned bit, Cycle now, Cycle due, bool may_sleep_through) {
  const Cycle rings = std::min(due, now + longest_sleep);
  alarms_[bit] = {rings, may_sleep_through ? due : rings};
  wheel_.enter(bit, rings);
}

void SlotAlarms::cancel_alarm(unsigned bit, Cycle now) {
  if (has_alarm(bit, now)) {
    wheel_.remove(bit, alarms_[bit].rings);
  }
  alarms_[bit] = {};
}

bool SlotAlarms::take_due_cores(Planes& planes, Cycle now, std::vector<unsigned>& cores) {
  Plane due = wheel_.take(now);
  for (std::uint8_t wavelets = 1; const CoreQueueSet queues : watched_) {
    for (const CoreQueue queue : queues) {
      const std::size_t index = index_of({queue, wavelets});
      due = due | (watching_[index] & planes.copy_of(ready_[index]));
    }
    ++wavelets;
  }
  const bool has_issued = streams.step(planes, now, due);
  cores.clear();
  due.for_each([&](unsigned bit) {
    if (const Alarm alarm = alarms_[bit]; alarm.rings == now && alarm.due > now) {
      set_alarm(bit, now, alarm.due, true);
    } else {
      cores.push_back(bit);
    }
  });
  return has_issued;
}

}  // namespace wse::fast
