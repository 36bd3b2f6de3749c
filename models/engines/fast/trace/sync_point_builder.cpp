#include "models/engines/fast/trace/sync_point_builder.hpp"

#include <algorithm>
#include <span>

namespace wse::fast {
namespace {

void add_queue(SyncPoint& sync_point, CoreQueue queue) {
  if (sync_point.queue == no_queue || sync_point.queue == queue) {
    sync_point.queue = queue;
  } else {
    sync_point.second_queue = queue;
  }
}

void join_sends(std::span<SyncPoint> sync_points, std::span<const Op> ops) {
  const auto is_send = [](const Op& op) { return op.operands[0].space == Space::sent; };
  CoreQueueSet joined;
  std::int32_t first_op = 0;
  for (SyncPoint& sync_point : sync_points) {
    const bool sends = sync_point.only_sends_data();
    sync_point.joins_send =
        sends && !joined.empty() && !joined.contains(sync_point.queue) &&
        std::ranges::all_of(ops.subspan(first_op, sync_point.end_op - first_op), is_send);
    if (!sync_point.joins_send) {
      joined = {};
    }
    if (sends) {
      joined.insert(sync_point.queue);
    }
    first_op = sync_point.end_op;
  }
}

}  // namespace

Operand SyncPointBuilder::receive(std::int32_t beat, int queue) {
  SyncPoint& sync_point = sync_point_at(beat);
  add_queue(sync_point, input_queue(queue));
  return take(sync_point, queue);
}

Operand SyncPointBuilder::start_task(std::int32_t beat, int queue) {
  sync_point_at(beat).actions.insert(SyncAction::start_task);
  return receive(beat, queue);
}

Operand SyncPointBuilder::read_clock(std::int32_t beat, Action half) {
  SyncPoint& sync_point = sync_point_at(beat);
  const bool is_lower = half == Action::read_clock;
  sync_point.actions.insert(is_lower ? SyncAction::read_clock : SyncAction::read_clock_upper);
  fall_due(sync_point);
  return take(sync_point, is_lower ? clock_input : clock_input + 1);
}

Operand SyncPointBuilder::send(std::int32_t beat, int queue) {
  SyncPoint& sync_point = sync_point_at(beat);
  add_queue(sync_point, output_queue(queue));
  fall_due(sync_point);
  return count_wavelet(Space::sent, queue, sent_[queue]);
}

void SyncPointBuilder::send_token(std::int32_t beat, int queue, Wavelet wavelet) {
  SyncPoint& sync_point = sync_point_at(beat);
  add_queue(sync_point, output_queue(queue));
  sync_point.actions.insert(SyncAction::send_token);
  trace_.token = wavelet;
  is_full_ = true;
}

void SyncPointBuilder::finish() {
  if (trace_.beats > 0) {
    sync_point_at(trace_.beats - 1).actions |= {SyncAction::compute, SyncAction::end_trace};
  }
  if (trace_.launched != nullptr) {
    trace_.sync_points.back().actions.insert(SyncAction::launch);
  }
  for (SyncPoint& sync_point : trace_.sync_points) {
    sync_point.end_op = trace_.ops_within(sync_point.beat + 1);
  }
  for (std::size_t next = 1; next < trace_.sync_points.size(); ++next) {
    SyncPoint& sync_point = trace_.sync_points[next - 1];
    sync_point.only_leads_to_queue =
        sync_point.actions.empty() && trace_.sync_points[next].queue != no_queue;
  }
  join_sends(trace_.sync_points, trace_.ops);
}

SyncPoint& SyncPointBuilder::sync_point_at(std::int32_t beat) {
  std::vector<SyncPoint>& sync_points = trace_.sync_points;
  for (std::int32_t last = sync_points.empty() ? -1 : sync_points.back().beat; last < beat;) {
    const std::uint8_t gap = std::min(beat - last, max_sync_gap - 1);
    last += gap;
    sync_points.push_back({.gap = gap, .beat = last});
  }
  return sync_points.back();
}

Operand SyncPointBuilder::take(SyncPoint& sync_point, int input) {
  const Operand wavelet = count_wavelet(Space::received, input, received_[input]);
  if (received_[input] - read_[input] == max_unread_wavelets) {
    fall_due(sync_point);
  }
  return wavelet;
}

void SyncPointBuilder::fall_due(SyncPoint& sync_point) {
  sync_point.actions.insert(SyncAction::compute);
  read_ = received_;
}

Operand SyncPointBuilder::count_wavelet(Space space, int queue, int& count) {
  const Operand wavelet = Operand::transfer(space, queue, count++);
  const int widest_step = trace_.from->state.program->setup.parameters.ramp_wavelets;
  is_full_ = is_full_ || count + widest_step > max_transfers;
  return wavelet;
}

}  // namespace wse::fast
