#include "models/engines/fast/values/courier.hpp"

#include <algorithm>
#include <utility>

#include "models/engines/fast/host/prefetch.hpp"

namespace wse::fast {
namespace {

/// How many loads apart the stages of fetching are.
constexpr std::size_t load_lead = 4;

void prefetch_listeners(const Stream& stream) {
  for (const Stream::Listener& listener : stream.listeners()) {
    prefetch(listener.reader);
    if (listener.stream_switch != nullptr) {
      prefetch(&listener.stream_switch->outputs);
      prefetch(&listener.stream_switch->owed);
    }
  }
}

/// Payloads that only pass a stream switch are not read.
void prefetch_way_on(const Stream& stream, std::span<const Word> payloads) {
  for (const Stream::Listener& listener : stream.listeners()) {
    if (listener.stream_switch == nullptr) {
      prefetch(payloads.data(), payloads.size_bytes());
      return;
    }
    prefetch(listener.stream_switch->owed.data());
  }
}

/// Null unless all that reads the stream is a stream switch that owes this many payloads from it
/// next.
StreamSwitch* sole_stream_switch_awaiting(const Stream& stream, std::size_t count) {
  if (stream.has_branches() || stream.listeners().size() != 1) {
    return nullptr;
  }
  const auto [reader, pe, stream_switch] = stream.listeners().front();
  const bool awaits = stream_switch != nullptr && reader->available() == 0 &&
                      !stream_switch->owed.empty() &&
                      &stream_switch->inputs[stream_switch->owed.front().route.input] == reader &&
                      stream_switch->owed.front().count >= count;
  return awaits ? stream_switch : nullptr;
}

}  // namespace

void Courier::deliver_direct(Courier& sender) {
  pick_up(sender.direct_parcels_, sender);
  deliver_loads();
}

void Courier::deliver(Color color, std::span<Courier> senders) {
  for (Courier& sender : senders) {
    pick_up(sender.parcels_[color], sender);
    for (Stream* stream : sender.read_[color]) {
      note_drained(*stream);
    }
    sender.read_[color].clear();
  }
  deliver_loads();
  run_stream_switches();
}

void Courier::run(std::span<StreamSwitch* const> stream_switches) {
  stream_switches_.assign(stream_switches.begin(), stream_switches.end());
  run_stream_switches();
}

void Courier::pick_up(std::vector<Parcel>& parcels, const Courier& sender) {
  for (const Parcel& parcel : parcels) {
    loads_.push_back(
        {parcel.stream, std::span(sender.payloads_).subspan(parcel.first, parcel.count)});
  }
  parcels.clear();
}

/// Loads go on from stream switch to stream switch in turn, which keeps each stream's in order.
void Courier::deliver_loads() {
  while (!loads_.empty()) {
    std::swap(loads_, loads_in_hand_);
    in_stages(
        loads_in_hand_, load_lead, [](Load load) { prefetch(load.stream); },
        [](Load load) { prefetch(load.stream->listeners().data()); },
        [](Load load) { prefetch_listeners(*load.stream); },
        [](Load load) { prefetch_way_on(*load.stream, load.payloads); },
        [&](Load load) { deliver_one(load); });
    loads_in_hand_.clear();
  }
}

/// To shrink a stream takes a look at all its listeners, so one with many waits until all have
/// read.
void Courier::note_drained(Stream& stream) {
  if (!is_too_large(stream)) {
    return;
  }
  if (stream.listeners().size() == 1) {
    stream.shrink(spares_);
  } else {
    drained_.insert(&stream);
  }
}

/// Payloads are stored only where they have to wait, or are read.
void Courier::deliver_one(Load load) {
  StreamSwitch* stream_switch = sole_stream_switch_awaiting(*load.stream, load.payloads.size());
  if (stream_switch == nullptr) {
    load.stream->append(load.payloads, spares_);
    tell_listeners(*load.stream);
    return;
  }
  StreamSwitch::Passage& passage = stream_switch->owed.front();
  for (const Port port : passage.route.outputs) {
    loads_.push_back({stream_switch->outputs[port], load.payloads});
  }
  passage.count -= load.payloads.size();
  if (passage.count == 0) {
    stream_switch->owed.erase(stream_switch->owed.begin());
    stream_switches_.push_back(stream_switch);
  }
}

void Courier::tell_listeners(const Stream& stream) {
  for (const Stream::Listener& listener : stream.listeners()) {
    if (listener.stream_switch != nullptr) {
      stream_switches_.push_back(listener.stream_switch);
    } else {
      woken_in(groups_.group_of(*listener.pe)).push_back(listener.pe);
    }
  }
}

void Courier::run_stream_switches() {
  while (!stream_switches_.empty()) {
    StreamSwitch& stream_switch = *stream_switches_.back();
    stream_switches_.pop_back();
    auto passage = stream_switch.owed.begin();
    while (passage != stream_switch.owed.end()) {
      Reader& input = stream_switch.inputs[passage->route.input];
      if (input.available() == 0) {
        break;
      }
      auto payloads = input.take_piece(std::min(passage->count, input.available()));
      // A route that runs in a circle leads back into the stream that it reads.
      std::vector<Word> copy;
      if (std::ranges::count(stream_switch.outputs, input.stream) > 0) {
        payloads = copy = {payloads.begin(), payloads.end()};
      }
      for (const Port port : passage->route.outputs) {
        stream_switch.outputs[port]->append(payloads, spares_);
        tell_listeners(*stream_switch.outputs[port]);
      }
      note_drained(*input.stream);
      passage->count -= payloads.size();
      passage += passage->count == 0 ? 1 : 0;
    }
    stream_switch.owed.erase(stream_switch.owed.begin(), passage);
  }
  for (Stream* stream : std::exchange(drained_, {})) {
    stream->shrink(spares_);
  }
}

}  // namespace wse::fast
