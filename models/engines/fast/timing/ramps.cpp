#include "models/engines/fast/timing/ramps.hpp"

namespace wse::fast {

Ramps::Ramps(Site site, const FabricSetup& fabric) : site_(site), pe_(*site.pe()) {
  for (int queue = max_queues - 1; queue >= 0; --queue) {
    if (const std::optional<Color> color = fabric.input_queue_colors[queue]) {
      input_queues_[*color] = input_queue(queue);
      wavelet_latency_ = site.planes().queue(input_queue(queue)).far_end_of(site.bit).latency;
    }
    if (const std::optional<Color> color = fabric.output_queue_colors[queue]) {
      output_queues_[*color] = output_queue(queue);
      credit_latency_ = site.planes().queue(output_queue(queue)).far_end_of(site.bit).latency;
    }
  }
}

Foresight Ramps::look_after(Cycle stepped) {
  stepped_ = stepped;
  known_ = {};
  has_tokens_ = site_.block.ramp_tokens[site_.bit] > 0;
  return {stepped + 1 + (has_tokens_ ? 0 : wavelet_latency_), stepped + 1 + credit_latency_};
}

Cycle Ramps::next_of(CoreQueue queue) const {
  Supply& supply = supplies_[queue];
  if (!known_.contains(queue)) {
    known_.insert(queue);
    supply = {
        static_cast<std::int16_t>(site_.planes().queue(queue).level_after(site_.bit, stepped_))};
  }
  return supply.present > 0 ? Cycle{0} : seek(queue, supply);
}

Cycle Ramps::later_of(CoreQueue queue, int ahead) const {
  Cycle cycle = next_of(queue);
  Supply supply = supplies_[queue];
  for (; ahead > 0 && cycle != end_of_time; --ahead) {
    supply.present > 0 ? --supply.present : ++supply.used_lanes;
    cycle = supply.present > 0 ? Cycle{0} : seek(queue, supply);
  }
  return cycle;
}

Cycle Ramps::seek(CoreQueue queue, Supply& supply) const {
  const BufferEnd& end = site_.planes().queue(queue);
  const FarEnd& far = end.far_end_of(site_.bit);
  for (; supply.used_cycles < far.latency; ++supply.used_cycles, supply.used_lanes = 0) {
    const Cycle arrival = stepped_ + 1 + supply.used_cycles;
    if (supply.used_lanes < end.lanes &&
        far.moves.plane(end.ring.slot_of(arrival - far.latency), supply.used_lanes)
            .test(site_.bit)) {
      return arrival;
    }
  }
  return end_of_time;
}

void Ramps::use_next_of(CoreQueue queue, Cycle now) {
  // A step that moves several wavelets has not asked for each in turn.
  if (supplies_[queue].used > 0) {
    next_of(queue);
  }
  Supply& supply = supplies_[queue];
  supply.present > 0 ? --supply.present : ++supply.used_lanes;
  ++supply.used;
  site_.block.calendar->add_move(now, site_.bit, queue);
}

void Ramps::push(Color color, Wavelet wavelet, Cycle now) {
  const CoreQueue queue = output_queues_[color];
  use_next_of(queue, now);
  earlier_pushes_ = std::exchange(pushed_at_, now) == now ? earlier_pushes_ + 1 : 0;
  if (needs_token(wavelet)) {
    site_.send_token(buffer_of(queue), wavelet, now, earlier_pushes_);
  }
  if (!wavelet.is_control) {
    pe_.outputs[queue_number(buffer_of(queue))]->push(wavelet.payload);
  } else if (control_word::may_start_task(wavelet.payload)) {
    site_.block.has_started_control_task = true;
  }
}

/// Tokens move up their queue only as pops reach the planes.
std::optional<Wavelet> Ramps::token_behind(CoreQueue queue, int ahead) const {
  return has_tokens_ ? site_.tile().tokens.behind(buffer_of(queue), supplies_[queue].used + ahead)
                     : std::nullopt;
}

/// A wavelet that is still on its way may bring a token. So while there are any, the core is shown
/// only those that have arrived.
Cycle Ramps::arrival_behind(Color color, int ahead) const {
  const Cycle arrival = later_of(input_queues_[color], ahead);
  return has_tokens_ && arrival > stepped_ ? end_of_time : arrival;
}

bool Ramps::is_control_behind(Color color, int ahead) const {
  return token_behind(input_queues_[color], ahead).value_or(Wavelet{}).is_control;
}

Arrival Ramps::oldest(Color color) const {
  const CoreQueue queue = input_queues_[color];
  const Cycle arrival = next_of(queue);
  if (has_tokens_) [[unlikely]] {
    if (arrival > stepped_) {
      return {};
    }
    if (const std::optional<Wavelet> token = token_behind(queue, 0)) {
      return {arrival, *token};
    }
  }
  return arrival == end_of_time
             ? Arrival{}
             : Arrival{arrival, {pe_.inputs[queue_number(buffer_of(queue))].front()}};
}

void Ramps::pop(Color color, Cycle now) {
  const CoreQueue queue = input_queues_[color];
  if (!token_behind(queue, 0)) {
    pe_.inputs[queue_number(buffer_of(queue))].take();
  }
  use_next_of(queue, now);
}

}  // namespace wse::fast
