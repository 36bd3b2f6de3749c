// The rules of `Link`, `Router` and a waiting `Core`, as logic on planes.

#include "models/fast/timing/planes.hpp"

#include <span>

#include "models/fast/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/fast/timing/planes.cpp"
#include <hwy/foreach_target.h>
// This one must come second.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wse::fast::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::uint64_t, Plane::word_count> tag;
using Vector = hn::Vec<decltype(tag)>;
constexpr std::size_t vector_words = hn::MaxLanes(tag);

/// Two vectors' worth of tiles, which halves the cost of finding each plane.
struct Bits {
  Vector low;
  Vector high;
};

HWY_INLINE Bits none() {
  return {hn::Zero(tag), hn::Zero(tag)};
}
HWY_INLINE Bits load(const std::uint64_t* words) {
  return {hn::LoadU(tag, words), hn::LoadU(tag, words + vector_words)};
}
HWY_INLINE Bits operator&(Bits a, Bits b) {
  return {a.low & b.low, a.high & b.high};
}
HWY_INLINE Bits operator|(Bits a, Bits b) {
  return {a.low | b.low, a.high | b.high};
}
HWY_INLINE Bits operator^(Bits a, Bits b) {
  return {a.low ^ b.low, a.high ^ b.high};
}
HWY_INLINE Bits operator<<(Bits bits, int count) {
  return {hn::ShiftLeftSame(bits.low, count), hn::ShiftLeftSame(bits.high, count)};
}
HWY_INLINE Bits operator>>(Bits bits, int count) {
  return {hn::ShiftRightSame(bits.low, count), hn::ShiftRightSame(bits.high, count)};
}
HWY_INLINE Bits without(Bits bits, Bits excluded) {
  return {hn::AndNot(excluded.low, bits.low), hn::AndNot(excluded.high, bits.high)};
}
HWY_INLINE bool any(Bits bits) {
  return !hn::AllTrue(tag, hn::Eq(bits.low | bits.high, hn::Zero(tag)));
}

/// One cycle for as many tiles of a block as the host's vectors hold.
class Slice {
 public:
  HWY_INLINE Slice(Planes& planes, Cycle now, std::size_t first_word)
      : planes_(planes), now_(now), word_(first_word) {}

  /// Every end takes in its arrivals before any moves, which lets a ramp's history be short.
  HWY_INLINE void step(Happenings& happenings) {
    const Bits lacks_wavelet = lacking(planes_.input_queues);
    const Bits lacks_room = lacking(planes_.output_queues);
    for (const auto& inlet : planes_.inlets) {
      put(inlet->offered, update_level(*inlet) & get(inlet->selected));
    }
    for (const auto& outlet : planes_.outlets) {
      bid(*outlet);
    }
    for (const std::vector<Outlet*>& link : planes_.shared_links) {
      take_turns(link);
    }
    for (const auto& inlet : planes_.inlets) {
      release(*inlet);
    }
    for (const auto& outlet : planes_.outlets) {
      forward(*outlet);
    }
    step_cores(lacks_wavelet, lacks_room, happenings);

    put(planes_.stirred, stirred_);
    put(planes_.moved_marks, moved_marks_);
    happenings.has_moves |= any(moved_);
    happenings.has_moved_marks |= any(moved_marks_);
  }

 private:
  HWY_INLINE Bits get(const Plane& plane) const { return load(&plane.words[word_]); }
  HWY_INLINE void put(Plane& plane, Bits bits) const {
    hn::Store(bits.low, tag, &plane.words[word_]);
    hn::Store(bits.high, tag, &plane.words[word_ + vector_words]);
  }

  HWY_INLINE void include(Plane& plane, Bits bits) const { put(plane, get(plane) | bits); }

  HWY_INLINE void move(const RingEnd& end, Bits moves) {
    put(end.moves(now_), moves);
    moved_ = moved_ | moves;
  }

  /// Wavelets at a receiving end, and credits at a sending end.
  HWY_INLINE Bits arrivals_at(const RingEnd& end) const {
    const std::uint64_t* words = end.far.at(now_ - end.latency) + word_;
    const int shift = end.far_shift;
    return shift == 0 ? load(words)
                      : load(words) >> shift | load(words + 1) << (int{Plane::word_bits} - shift);
  }

  /// Counts up for what arrives and down for the last cycle's move. Returns where any is left.
  HWY_INLINE Bits update_level(RingEnd& end) {
    const Bits up = arrivals_at(end);
    const Bits down = get(end.moves(now_ - 1));
    stirred_ = stirred_ | up;
    Bits carry = up ^ down;
    if (!any(carry)) {
      return get(end.ready);
    }
    Bits ready = none();
    for (Plane& plane : std::span(end.level).first(end.digit_count)) {
      const Bits digit = get(plane);
      put(plane, digit ^ carry);
      ready = ready | (digit ^ carry);
      carry = carry & (digit ^ down);
    }
    put(end.ready, ready);
    return ready;
  }

  HWY_INLINE void bid(Outlet& outlet) {
    Bits wanted = none();
    for (const Feed* feed : outlet.feeds) {
      wanted = wanted | (get(feed->inlet->offered) & get(feed->routed));
    }
    wanted = without(wanted, get(outlet.served));
    put(outlet.wanted, wanted);
    put(outlet.granted, wanted & update_level(outlet));
  }

  /// A link goes to the first bidder after its last color, or else to the first of all.
  HWY_INLINE void take_turns(const std::vector<Outlet*>& link) const {
    Bits has_early_bid = none();
    Bits has_bid = none();
    for (const Outlet* outlet : link) {
      has_early_bid = has_early_bid | (get(outlet->granted) & get(outlet->comes_first));
      has_bid = has_bid | get(outlet->granted);
    }
    Bits is_taken = none();
    for (Outlet* outlet : link) {
      const Bits comes_first = get(outlet->comes_first);
      const Bits must_yield = is_taken | without(has_early_bid, comes_first);
      const Bits granted = without(get(outlet->granted), must_yield);
      put(outlet->granted, granted);
      put(outlet->comes_first, is_taken | without(comes_first, has_bid));
      is_taken = is_taken | granted;
    }
  }

  /// A wavelet frees its slot when it has left through all its outputs.
  HWY_INLINE void release(Inlet& inlet) {
    const Bits offered = get(inlet.offered);
    Bits is_held = none();
    for (const Feed* feed : inlet.feeds) {
      const Bits refused = without(get(feed->outlet->wanted), get(feed->outlet->granted));
      is_held = is_held | (get(feed->routed) & refused);
    }
    const Bits admitted = without(offered, get(inlet.held));
    const Bits released = without(offered, is_held);
    put(inlet.admitted, admitted);
    put(inlet.held, is_held);
    move(inlet, released);
    count(inlet.admissions, admitted);
    moved_marks_ = moved_marks_ | (released & get(inlet.has_marks));
  }

  HWY_INLINE void forward(Outlet& outlet) {
    const Bits granted = get(outlet.granted);
    move(outlet, granted);
    if (!outlet.has_multicast) {
      return;
    }
    Bits is_held = none();
    for (const Feed* feed : outlet.feeds) {
      const Bits holds = get(feed->inlet->held) & get(feed->routed);
      is_held = is_held | holds;
      moved_marks_ = moved_marks_ | (granted & holds & get(feed->inlet->has_marks));
    }
    put(outlet.served, (get(outlet.served) | granted) & is_held);
  }

  HWY_INLINE void count(Tally& tally, Bits ones) const {
    add(tally.digits[0], ones);
    Plane& carry = tally.digits[upper_digit_ - 1].carry;
    add(tally.digits[upper_digit_], get(carry));
    put(carry, none());
  }

  HWY_INLINE void add(Tally::Digit& digit, Bits ones) const {
    const Bits value = get(digit.value);
    put(digit.value, value ^ ones);
    include(digit.carry, value & ones);
  }

  HWY_INLINE void step_cores(Bits lacks_wavelet, Bits lacks_room, Happenings& happenings) {
    Plane& calendar_day = planes_.due_at(now_);
    const Bits newly_due = get(calendar_day);
    put(calendar_day, none());
    const Bits were_starved = get(planes_.starved);
    const Bits were_blocked = get(planes_.blocked);
    const Bits due = newly_due | were_starved | were_blocked;

    const Bits starved = due & lacks_wavelet;
    const Bits blocked = without(due, starved) & lacks_room;
    const Bits passing = without(due, starved | blocked);
    const Bits unseen = planes_.successions.empty() ? none() : choose_successions(passing);
    pass(planes_.input_queues, passing);
    pass(planes_.output_queues, passing);
    for (const SuccessionPlanes& succession : planes_.successions) {
      include(planes_.due_at(now_ + succession.rule.gap), get(succession.taking));
      include(planes_.needs[succession.rule.to], get(succession.taking));
    }
    moved_ = moved_ | passing;

    const Bits fed = without(were_starved, starved);
    const Bits unblocked = without(were_blocked, blocked);
    put(planes_.starved, starved);
    put(planes_.blocked, blocked);
    put(planes_.passed_cue, without(passing, unseen));
    put(planes_.was_fed, fed);
    put(planes_.was_unblocked, unblocked);
    happenings.has_cores_due |= any(newly_due);
    happenings.has_waits_ended |= any(fed | unblocked);
  }

  /// Counts down the runs of the cores that pass a cue, and returns those that were on one.
  HWY_INLINE Bits choose_successions(Bits passing) const {
    Bits is_on_run = none();
    for (const Plane& digit : planes_.run_left) {
      is_on_run = is_on_run | get(digit);
    }
    const Bits unseen = passing & is_on_run;
    Bits borrow = unseen;
    for (Plane& plane : planes_.run_left) {
      const Bits digit = get(plane);
      put(plane, digit ^ borrow);
      borrow = without(borrow, digit);
    }
    for (SuccessionPlanes& succession : planes_.successions) {
      put(succession.taking,
          unseen & get(succession.cores) & get(planes_.needs[succession.rule.from]));
    }
    return unseen;
  }

  /// The cores whose cue needs one of these queues and cannot have it.
  HWY_INLINE Bits lacking(const std::vector<std::unique_ptr<QueueEnd>>& queues) {
    Bits lacks = none();
    for (const auto& queue : queues) {
      lacks = lacks | without(get(planes_.needs[queue->gate]), update_level(*queue));
    }
    return lacks;
  }

  HWY_INLINE void pass(const std::vector<std::unique_ptr<QueueEnd>>& queues, Bits passing) {
    for (const auto& queue : queues) {
      Plane& needs = planes_.needs[queue->gate];
      const Bits needing = get(needs);
      put(needs, without(needing, passing));
      move(*queue, needing & passing);
    }
  }

  Planes& planes_;
  const Cycle now_;
  const std::size_t word_;
  const int upper_digit_ = Tally::digit_of_step(planes_.steps);
  Bits moved_ = none();
  Bits stirred_ = none();
  Bits moved_marks_ = none();
};

}  // namespace

Happenings step_planes(Planes& planes, Cycle now) {
  Happenings happenings;
  ++planes.steps;
  for (std::size_t word = 0; word < Plane::word_count; word += 2 * vector_words) {
    Slice(planes, now, word).step(happenings);
  }
  return happenings;
}

}  // namespace wse::fast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wse::fast {

HWY_EXPORT(step_planes);

Happenings step(Planes& planes, Cycle now) {
  return HWY_DYNAMIC_DISPATCH(step_planes)(planes, now);
}

}  // namespace wse::fast
#endif
