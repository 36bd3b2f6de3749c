#include "models/engines/fast/timing/stream_planes.hpp"

#include <algorithm>

#include "models/support/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/engines/fast/timing/stream_planes.cpp"
#include <hwy/foreach_target.h>
// This one must come second.
#include "models/engines/fast/timing/plane_vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace wse::fast::HWY_NAMESPACE {
namespace {

using Thread = StreamPlanes::Thread;

/// Leaves in its bids the winners that have had any quota left.
template <class Bits>
HWY_INLINE void issue(Thread& thread, Bits winners, QueueMoves& moves, Plane& due) {
  Bits has_quota;
  for (const Plane& digit : thread.quota) {
    has_quota = has_quota | digit;
  }
  include(due, without(winners, has_quota));
  const Bits issuing = winners & has_quota;
  put(thread.bids, issuing);

  Bits borrow = issuing;
  for (Plane& plane : thread.quota) {
    const Bits digit = plane;
    put(plane, digit ^ borrow);
    borrow = without(borrow, digit);
  }
  for (const StreamPlanes::Way& way : thread.ways) {
    if (const Bits cores = issuing & way.cores; any(cores)) {
      for (int lane = 0; lane < way.demand.wavelets; ++lane) {
        include(moves.lane_of(way.demand.queue, lane), cores);
      }
    }
  }
}

/// A turn goes to the first bidder after the last, or else to the first of all. Returns whether any
/// has issued, and writes `stolen` only then.
template <class Bits>
bool take_turns(StreamPlanes::Threads& threads, Planes& planes, Cycle now, Plane& due,
                Plane& stolen) {
  const Bits open = without(Bits(threads.cores), due);
  if (!any(open)) {
    return false;
  }
  Bits has_early_bid;
  MicrothreadSet bidders;
  for (const MicrothreadId id : threads.in_use) {
    Thread& thread = threads.all[id];
    Bits bids;
    for (const auto& [cores, demand] : thread.ways) {
      bids = bids | (open & cores & planes.queue(demand.queue).ready_for(demand.wavelets));
    }
    if (any(bids)) {
      bidders.insert(id);
      put(thread.bids, bids);
      has_early_bid = has_early_bid | (bids & thread.comes_first);
    }
  }

  QueueMoves moves(planes, now);
  Bits is_taken;
  Bits issued;
  for (const MicrothreadId id : bidders) {
    Thread& thread = threads.all[id];
    const Bits winners =
        without(Bits(thread.bids), is_taken | without(has_early_bid, thread.comes_first));
    is_taken = is_taken | winners;
    issue(thread, winners, moves, due);
    issued = issued | thread.bids;
  }
  if (!any(issued)) {
    return false;
  }
  Bits has_had_turn;
  for (const MicrothreadId id : threads.in_use) {
    Thread& thread = threads.all[id];
    put(thread.comes_first, without(Bits(thread.comes_first), issued) | has_had_turn);
    if (bidders.contains(id)) {
      has_had_turn = has_had_turn | thread.bids;
    }
  }
  put(stolen, issued);
  return true;
}

}  // namespace

bool take_stream_turns(StreamPlanes::Threads& threads, Planes& planes, Cycle now, Plane& due,
                       Plane& stolen) {
  return planes.kind == PlaneKind::small_grid
             ? take_turns<BitsOf<PlaneKind::small_grid>>(threads, planes, now, due, stolen)
             : take_turns<BitsOf<PlaneKind::usual>>(threads, planes, now, due, stolen);
}

/// One bit of each of `count` words. It reads whole vectors, which are so short that the words
/// before `first` still fit the result.
std::uint64_t collect_bit(const StreamPlanes::WordHistory& history, unsigned bit, std::size_t first,
                          int count) {
  constexpr hn::CappedTag<std::uint64_t, Plane::word_bits - StreamPlanes::most_cycles_at_once> tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  const auto mask = hn::Set(tag, std::uint64_t{1} << bit);
  const std::size_t skipped = first % lanes;
  std::uint64_t bits = 0;
  for (std::size_t done = 0; done < skipped + count; done += lanes) {
    const auto words = hn::LoadU(tag, &history[(first - skipped + done) % history.size()]);
    std::array<std::uint8_t, sizeof(std::uint64_t)> found{};
    hn::StoreMaskBits(tag, hn::TestBit(words, mask), found.data());
    bits |= std::uint64_t{found.front()} << done;
  }
  return bits >> skipped & ((std::uint64_t{1} << count) - 1);
}

}  // namespace wse::fast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wse::fast {

HWY_EXPORT(take_stream_turns);
HWY_EXPORT(collect_bit);

void StreamPlanes::grant(unsigned bit, MicrothreadId id, Demand demand, int quota,
                         MicrothreadId last_turn) {
  Thread& thread = threads_.all[id];
  auto way = std::ranges::find(thread.ways, demand, &Way::demand);
  if (way == thread.ways.end()) {
    way = thread.ways.insert(way, {.demand = demand});
  }
  way->cores.set(bit);
  thread.comes_first.assign(bit, id > last_turn);
  for (int digit = 0; digit < quota_digits; ++digit) {
    thread.quota[digit].assign(bit, (quota >> digit & 1) != 0);
  }
  threads_.in_use.insert(id);
}

int StreamPlanes::take_back(unsigned bit, MicrothreadId id, Demand demand) {
  Thread& thread = threads_.all[id];
  std::ranges::find(thread.ways, demand, &Way::demand)->cores.reset(bit);
  int quota = 0;
  for (int digit = 0; digit < quota_digits; ++digit) {
    quota |= static_cast<int>(thread.quota[digit].test(bit)) << digit;
  }
  return quota;
}

std::uint64_t StreamPlanes::stolen_cycles(unsigned bit, Cycle first, int count) const {
  return HWY_DYNAMIC_DISPATCH(collect_bit)(history_[bit / Plane::word_bits], bit % Plane::word_bits,
                                           slot_of(first), count);
}

bool StreamPlanes::step(Planes& planes, Cycle now, Plane& due) {
  stolen_ = {};
  const bool has_issued =
      HWY_DYNAMIC_DISPATCH(take_stream_turns)(threads_, planes, now, due, stolen_);
  for (int word = 0; word < Plane::word_count; ++word) {
    history_[word][slot_of(now)] = stolen_.words[word];
  }
  return has_issued;
}

}  // namespace wse::fast
#endif
