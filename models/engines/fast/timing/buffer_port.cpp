#include "models/engines/fast/timing/buffer_port.hpp"

namespace wse::fast {

void BufferPort::attach_input(Color color, BufferId buffer, Reader& reader) {
  attach(color,
         {.end = site_.planes().receiving_ends[buffer], .buffer = buffer, .reader = &reader});
}

void BufferPort::attach_output(Color color, BufferId buffer, Stream& stream) {
  attach(color, {.end = site_.planes().sending_ends[buffer], .buffer = buffer, .stream = &stream});
}

void BufferPort::attach(Color color, const Way& way) {
  colors_.insert(color);
  indices_[color] = ways_.size();
  ways_.push_back(way);
}

Cycle BufferPort::ready_at(Color color) const {
  if (!colors_.contains(color)) {
    return end_of_time;
  }
  const BufferEnd& end = *way_of(color).end;
  const int wavelets = end.lanes == 1 ? 1 : end.move_count(site_.bit, *now_) + 1;
  return wavelets <= end.lanes && end.ready_for(wavelets).test(site_.bit) ? Cycle{0} : end_of_time;
}

void BufferPort::push(Color color, Wavelet wavelet, Cycle now) {
  const Way& way = way_of(color);
  const int earlier = way.end->add_move(site_.bit, now);
  site_.planes().log.at(now).pushed.insert(way.buffer);
  if (needs_token(wavelet)) {
    site_.send_token(way.buffer, wavelet, now, earlier);
  }
  if (!wavelet.is_control) {
    way.stream->push(wavelet.payload);
  } else if (control_word::may_start_task(wavelet.payload)) {
    site_.block.has_started_control_task = true;
  }
}

Wavelet BufferPort::front(Color color) const {
  const Way& way = way_of(color);
  Wavelet wavelet = site_.tile().tokens.front(way.buffer).value_or(Wavelet{});
  if (!wavelet.is_control) {
    wavelet.payload = way.reader->front();
  }
  return wavelet;
}

void BufferPort::pop(Color color, Cycle now) {
  const Way& way = way_of(color);
  if (!front(color).is_control) {
    way.reader->take();
  }
  site_.tile().tokens.pop(way.buffer);
  way.end->add_move(site_.bit, now);
  site_.planes().log.at(now).popped.insert(way.buffer);
}

}  // namespace wse::fast
