#include "models/engines/fast/fast_forward/timing_snapshot.hpp"

#include <algorithm>
#include <iterator>
#include <span>

namespace wse::fast {
namespace {

template <class Visit>
void for_each_end(const PerBuffer<BufferEnd*>& ends, const Visit& visit) {
  for (BufferEnd* end : ends) {
    if (end != nullptr) {
      visit(*end);
    }
  }
}

Cycles history_cycles(const Planes& planes) {
  return static_cast<Cycles>(planes.log.cycle_mask) + 1;
}

/// `at` gives the slot of a cycle, in a history that is used round and round.
template <class At>
void postpone_history(Cycles length, Cycles delay, const At& at) {
  std::vector<typename decltype(at(Cycle{}))::value_type> contents;
  for (Cycles cycle = 0; cycle < length; ++cycle) {
    std::ranges::copy(at(Cycle{cycle}), std::back_inserter(contents));
  }
  auto next = contents.begin();
  for (Cycles cycle = 0; cycle < length; ++cycle) {
    const std::span slot = at(Cycle{cycle + delay});
    next = std::ranges::copy_n(next, slot.size(), slot.begin()).in;
  }
}

}  // namespace

TimingSnapshot timing_snapshot(const Planes& planes, Cycle now) {
  TimingSnapshot state{planes.starved, planes.blocked};
  const auto add_end = [&](const BufferEnd& end) {
    state.push_back(planes.copy_of(end.ready));
    for (int index = 0; index < end.digit_count; ++index) {
      state.push_back(planes.copy_of(end.digit(index)));
    }
    for (Cycles age = 1; age <= history_cycles(planes); ++age) {
      for (int lane = 0; lane < end.lanes; ++lane) {
        state.push_back(planes.copy_of(end.moves(now - age, lane)));
      }
    }
  };
  for_each_end(planes.receiving_ends, [&](const BufferEnd& end) {
    add_end(end);
    if (!is_input_queue(end.buffer)) {
      state.push_back(planes.input(end.buffer).held);
    }
  });
  for_each_end(planes.sending_ends, [&](const BufferEnd& end) {
    add_end(end);
    if (!is_output_queue(end.buffer)) {
      state.push_back(planes.output(end.buffer).pending);
      state.push_back(planes.output(end.buffer).comes_first);
    }
  });
  return state;
}

void postpone_fabric(Planes& planes, Cycles delay) {
  const Cycles length = history_cycles(planes);
  postpone_history(length, delay, [&](Cycle cycle) { return std::span(&planes.log.at(cycle), 1); });
  const auto postpone_end = [&](const BufferEnd& end) {
    for (int lane = 0; lane < end.lanes; ++lane) {
      postpone_history(length, delay, [&](Cycle cycle) {
        return std::span(end.moves(cycle, lane).words, planes.word_count());
      });
    }
  };
  for_each_end(planes.receiving_ends, postpone_end);
  for_each_end(planes.sending_ends, postpone_end);
}

}  // namespace wse::fast
