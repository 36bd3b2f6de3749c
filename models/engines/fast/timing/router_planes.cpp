// The rules of `Router`, as logic on planes.

#include <utility>

#include "models/engines/fast/timing/planes.hpp"
#include "models/support/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/engines/fast/timing/router_planes.cpp"
#include <hwy/foreach_target.h>
// This one must come second.
#include "models/engines/fast/timing/plane_vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace wse::fast::HWY_NAMESPACE {
namespace {

/// One round of a block's routers.
template <PlaneKind kind>
class RouterStep {
 public:
  static void run(Planes& planes, Cycle now, int round, StepEvents& events) {
    RouterStep(planes, now, round, events).run_routers();
  }

 private:
  using Bits = BitsOf<kind>;
  static constexpr bool is_wide = kind == PlaneKind::wide_ports;

  HWY_INLINE RouterStep(Planes& planes, Cycle now, int round, StepEvents& events)
      : planes_(planes),
        now_(now),
        slot_(planes.ring.slot_of(now)),
        round_(round),
        events_(events),
        wanted_(narrowed<kind>(planes.wanted)),
        holding_(narrowed<kind>(planes.holding)) {}

  HWY_INLINE void run_routers() {
    step_routers();
    planes_.wanted = wanted_;
    planes_.holding = holding_;
    if (is_wide) {
      planes_.routed = moves_;
    }
    Moves& log = planes_.log.at(now_);
    log.pushed |= moves_.pushed;
    log.popped |= moves_.popped;
    events_.has_moves |= !(moves_.pushed | moves_.popped).empty();
  }

  HWY_INLINE bool takes_part(const BufferEnd& end) const { return !is_wide || round_ < end.lanes; }

  HWY_INLINE PlaneRef round_moves(const BufferEnd& end) const {
    return is_wide ? end.wide->round_moves.ref() : end.moves(slot_);
  }

  /// The tiles that have a wavelet or a credit left after the earlier rounds.
  HWY_INLINE Bits can_move(const BufferEnd& end) const {
    if (!is_wide || round_ == 0) {
      return end.ready;
    }
    Bits bits;
    for (int lane = 0; lane <= round_; ++lane) {
      bits = bits | without(Bits(end.ready_for(lane + 1)), end.moves(slot_, lane));
    }
    return bits;
  }

  HWY_INLINE void step_routers() {
    BufferSet outputs = narrowed<kind>(std::exchange(planes_.may_send, {}));
    BufferSet inputs;
    for (const BufferId buffer : narrowed<kind>(std::exchange(planes_.may_admit, {}))) {
      if (RouterInput& input = planes_.input(buffer); !takes_part(input)) {
        planes_.may_admit.insert(buffer);
      } else if (admit(input, outputs)) {
        inputs.insert(buffer);
      }
    }
    planes_.admitting = inputs;

    BufferSet sources;
    for (const BufferId buffer : narrowed<kind>(outputs)) {
      if (const RouterOutput& output = planes_.output(buffer); !takes_part(output)) {
        planes_.may_send.insert(buffer);
        wanted_.insert(buffer);
      } else {
        moves_.pushed.insert_if(bid(buffer), buffer);
        sources |= narrowed<kind>(output.sources);
      }
    }
    for (const BufferSet link : planes_.shared_links) {
      if (!(link & moves_.pushed).empty()) {
        take_turns(narrowed<kind>(link));
      }
    }

    for (const BufferId buffer : narrowed<kind>(inputs | (sources & holding_))) {
      release(buffer);
    }
    events_.has_moved_tokens = any(moved_tokens_);
    if (events_.has_moved_tokens) {
      put(planes_.moved_tokens, moved_tokens_);
    }
  }

  /// Makes the wavelets that have come to the front pending at their router outputs, and adds
  /// those to `outputs`. Returns whether there are any.
  HWY_INLINE bool admit(RouterInput& input, BufferSet& outputs) const {
    const Bits admitted = without(can_move(input) & input.selected, input.held);
    if (!any(admitted)) {
      return false;
    }
    put(input.admitted, admitted);
    include(input.held, admitted);
    count(input.admissions, admitted);
    for (const CrossbarPath& path : input.paths) {
      const Bits routed = admitted & path.routed;
      include(path.output->pending, routed);
      outputs.insert_if(any(routed), narrowed<kind>(path.output->buffer));
    }
    return true;
  }

  /// Enters as moves the pending wavelets that have room. Returns whether there are any.
  HWY_INLINE bool bid(BufferId buffer) {
    RouterOutput& output = planes_.output(buffer);
    const Bits pending = output.pending;
    const Bits bids = pending & can_move(output);
    put(round_moves(output), bids);
    put(output.pending, pending ^ bids);
    wanted_.assign(buffer, any(pending ^ bids));
    return any(bids);
  }

  /// A link goes to the first bidder after its last color, or else to the first of all.
  HWY_INLINE void take_turns(BufferSet link) {
    Bits has_early_bid;
    Bits has_bid;
    for (const BufferId buffer : link& moves_.pushed) {
      const RouterOutput& output = planes_.output(buffer);
      const Bits bids = round_moves(output);
      has_early_bid = has_early_bid | (bids & output.comes_first);
      has_bid = has_bid | bids;
    }
    Bits is_taken;
    for (const BufferId buffer : link) {
      RouterOutput& output = planes_.output(buffer);
      const Bits comes_first = output.comes_first;
      put(output.comes_first, is_taken | without(comes_first, has_bid));
      if (!moves_.pushed.contains(buffer)) {
        continue;
      }
      const Bits bids = round_moves(output);
      const Bits losers = bids & (is_taken | without(has_early_bid, comes_first));
      if (any(losers)) {
        put(round_moves(output), bids ^ losers);
        include(output.pending, losers);
        wanted_.insert(buffer);
        planes_.may_send.insert(buffer);
      }
      is_taken = is_taken | (bids ^ losers);
    }
  }

  /// A wavelet frees its slot when it has left through all its outputs.
  HWY_INLINE void release(BufferId buffer) {
    RouterInput& input = planes_.input(buffer);
    const Bits offered = input.held;
    Bits held;
    if (!narrowed<kind>(input.outputs & wanted_).empty()) {
      for (const CrossbarPath& path : input.paths) {
        held = held | (Bits(path.routed) & path.output->pending);
      }
      held = held & offered;
    }
    put(input.held, held);
    holding_.assign(buffer, any(held));

    const Bits released = offered ^ held;
    put(round_moves(input), released);
    moves_.popped.insert_if(any(released), buffer);
    moved_tokens_ = moved_tokens_ | (released & input.has_tokens);
    // The multicast of a control wavelet may have left by only some of its outputs.
    if (const Bits unfinished = without(held & input.has_tokens, input.feeds_stream_switch);
        any(unfinished)) {
      for (const CrossbarPath& path : input.paths) {
        moved_tokens_ = moved_tokens_ | (unfinished & path.routed & round_moves(*path.output));
      }
    }
  }

  Planes& planes_;
  const Cycle now_;
  const HistorySlot slot_;
  const int round_;
  StepEvents& events_;
  /// The planes' own, while they can be in the host's registers.
  BufferSet wanted_;
  BufferSet holding_;
  Moves moves_;
  Bits moved_tokens_;
};

/// Puts each move of the round into the first lane that its tile has free.
HWY_INLINE void enter_round(const BufferEnd& end, Cycle now) {
  using Bits = BitsOf<PlaneKind::wide_ports>;
  Bits rest = end.wide->round_moves;
  put(end.wide->round_moves, Bits());
  for (int lane = 0; any(rest); ++lane) {
    const Bits taken = end.moves(now, lane);
    put(end.moves(now, lane), taken | rest);
    rest = rest & taken;
  }
}

}  // namespace

RouterStepCode router_step_of_target(PlaneKind kind) {
  return step_for<RouterStep>(kind);
}

void end_round_of_planes(Planes& planes, Cycle now) {
  for (const BufferId buffer : planes.routed.pushed) {
    enter_round(*planes.sending_ends[buffer], now);
  }
  for (const BufferId buffer : planes.routed.popped) {
    enter_round(*planes.receiving_ends[buffer], now);
  }
  planes.may_admit |= planes.routed.popped;
}

}  // namespace wse::fast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wse::fast {

HWY_EXPORT(router_step_of_target);
HWY_EXPORT(end_round_of_planes);

RouterStepCode router_step_for(PlaneKind kind) {
  return HWY_DYNAMIC_DISPATCH(router_step_of_target)(kind);
}

void end_round(Planes& planes, Cycle now) {
  HWY_DYNAMIC_DISPATCH(end_round_of_planes)(planes, now);
}

}  // namespace wse::fast
#endif
