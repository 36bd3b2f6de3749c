#include "models/engines/fast/timing/buffer_state.hpp"

#include <algorithm>

#include "models/support/invariant.hpp"

namespace wse::fast {
namespace {

/// The cycles, from `now` on, in which the moves that a tile has made reach the other end.
std::vector<Cycle> arrivals_of(const BufferEnd& end, unsigned bit, Cycles latency, Cycle now) {
  std::vector<Cycle> arrivals;
  for (Cycle moved = now - latency; moved < now; moved = moved + 1) {
    arrivals.insert(arrivals.end(), end.move_count(bit, moved), moved + latency);
  }
  return arrivals;
}

Wavelet token_arriving(Site receiver, BufferId buffer, Cycle arrival, int earlier) {
  for (const TokenInbox::Message& message : receiver.block.inbox.messages()) {
    if (message.bit == receiver.bit && message.buffer == buffer && message.arrival == arrival &&
        message.earlier == earlier) {
      return message.wavelet;
    }
  }
  return {};
}

}  // namespace

BufferState state_of_buffer(Site sender, BufferId buffer, int capacity, Cycle now) {
  const BufferEnd* sending = sender.planes().sending_ends[buffer];
  if (buffer == no_buffer || sending == nullptr) {
    return {};
  }
  const Site receiver = sender.far_end_of(buffer);
  const BufferEnd& receiving = *receiver.planes().receiving_ends[buffer];

  BufferState state{.credits = arrivals_of(receiving, receiver.bit,
                                           sending->far_end_of(sender.bit).latency, now)};
  state.wavelets.resize(receiving.level_after(receiver.bit, now - 1));
  receiver.tile().tokens.for_each_in(
      buffer, [&](int ahead, Wavelet wavelet) { state.wavelets.at(ahead).wavelet = wavelet; });
  int earlier = 0;
  for (const Cycle arrival :
       arrivals_of(*sending, sender.bit, receiving.far_end_of(receiver.bit).latency, now)) {
    earlier = !state.wavelets.empty() && state.wavelets.back().arrival == arrival ? earlier + 1 : 0;
    state.wavelets.push_back({token_arriving(receiver, buffer, arrival, earlier), arrival});
  }
  check_invariant(std::ssize(state.wavelets) + std::ssize(state.credits) +
                          sending->level_after(sender.bit, now - 1) ==
                      capacity,
                  "each slot of a buffer is taken, or free, or its credit is on the way");
  return state;
}

void restore_buffer(Site sender, BufferId buffer, int capacity, const BufferState& state,
                    Cycle now) {
  const Site receiver = sender.far_end_of(buffer);
  const BufferEnd& sending = *sender.planes().sending_ends[buffer];
  const BufferEnd& receiving = *receiver.planes().receiving_ends[buffer];

  int arrived = 0;
  for (const auto& [wavelet, arrival] : state.wavelets) {
    if (arrival) {
      const Cycle sent = *arrival - receiving.far_end_of(receiver.bit).latency;
      const int earlier = sending.add_move(sender.bit, sent);
      sender.planes().log.at(sent).pushed.insert(buffer);
      if (needs_token(wavelet)) {
        sender.send_token(buffer, wavelet, sent, earlier);
      }
    } else if (const int ahead = arrived++; needs_token(wavelet)) {
      receiver.tile().tokens.add(buffer, ahead, wavelet);
      receiver.block.ramp_tokens[receiver.bit] += is_input_queue(buffer) ? 1 : 0;
    }
    sender.block.has_started_control_task |= may_start_task(wavelet);
  }
  for (const Cycle credit : state.credits) {
    const Cycle freed = credit - sending.far_end_of(sender.bit).latency;
    receiving.add_move(receiver.bit, freed);
    receiver.planes().log.at(freed).popped.insert(buffer);
  }

  const auto taken = static_cast<int>(state.wavelets.size() + state.credits.size());
  sending.set_level_after(sender.bit, now - 1, capacity - taken);
  receiving.set_level_after(receiver.bit, now - 1, arrived);
  if (!is_input_queue(buffer)) {
    receiver.planes().input(buffer).has_tokens.assign(receiver.bit,
                                                      receiver.tile().tokens.any_in(buffer));
  }
}

}  // namespace wse::fast
