#include "models/engines/systemc/fast_module.hpp"

#include <algorithm>
#include <utility>

namespace wse {

void FastModule::load(RunSetup run) {
  follower_.reset();
  wafer_.reset();
  earlier_profile_.reset();
  run_ = std::move(run);
  begin();
}

void FastModule::reload(std::shared_ptr<const WaferState> state) {
  if (run_.profile) {
    earlier_profile_ = take_outcome(state->now).profile;
  }
  follower_.reset();
  run_.start = std::move(state);
  begin();
}

void FastModule::begin() {
  wafer_.emplace(
      *run_.image,
      FastOptions{.threads = threads_, .watcher = run_.observer, .profile = run_.profile},
      run_.start.get());
  is_in_step_ = wafer_->uses_edges();
  wafer_->outlast_foreground(is_in_step_);
  is_resting_ = false;
  last_traffic_ = run_.first_cycle();
}

void FastModule::catch_up(Cycle now) {
  now_ = now;
  // What the cores have sent is given the time to come to rest.
  if (is_open() && !is_in_step_ && foreground_has_stopped(now)) {
    is_in_step_ = true;
    wafer_->outlast_foreground(true);
  }
  if (is_in_step_ && !is_resting_ && now > wafer_->reached()) {
    wafer_->run_until(now);
    is_resting_ =
        last_traffic_ + run_.image->topology().longest_flight() < now && wafer_->is_at_rest();
  }
}

void FastModule::note_traffic(Cycle now) {
  last_traffic_ = now;
  if (is_in_step_) {
    stop_resting(now);
  }
}

void FastModule::stop_resting(Cycle now) {
  if (std::exchange(is_resting_, false) && now > wafer_->reached()) {
    wafer_->rest_until(now);
  }
}

Cycle FastModule::proceed(Cycle now) {
  constexpr Cycles first_stride = 1024;
  // An observer must keep what it is told until the time has come.
  constexpr Cycles observed_stride = 256;
  if (!is_in_step_ && !is_resting_ && now >= wafer_->reached() && !wafer_->has_ended()) {
    const Cycles stride = std::max(first_stride, now - run_.first_cycle());
    wafer_->run_until(now + (run_.observer != nullptr ? observed_stride : stride));
    is_resting_ = is_open() && wafer_->is_at_rest();
  }
  if (is_open()) {
    return now + 1;
  }
  const bool is_in_deadlock =
      wafer_->has_ended() && !wafer_->has_foreground_stopped() && !wafer_->is_foreground_stuck();
  return is_in_deadlock ? end_of_time : wafer_->reached();
}

bool FastModule::foreground_has_stopped(Cycle now) const {
  return wafer_->has_foreground_stopped() && wafer_->reached() <= now;
}

bool FastModule::foreground_is_stuck(Cycle now) const {
  return wafer_->is_foreground_stuck() && wafer_->reached() <= now;
}

bool FastModule::has_overshot(Cycle end) const {
  return wafer_->reached() > end && (wafer_->has_foreground_stopped() ||
                                     quiet_since() + run_.image->topology().longest_flight() > end);
}

FastWafer& FastModule::wafer_at(Cycle end) {
  if (!has_overshot(end)) {
    return *wafer_;
  }
  if (!follower_) {
    follower_.emplace(*run_.image, FastOptions{.threads = threads_, .profile = run_.profile},
                      run_.start.get());
  }
  follower_->run_until(end);
  return *follower_;
}

WaferState FastModule::state(Cycle until) {
  if (!is_in_step_) {
    return state_of(wafer_at(until), until);
  }
  stop_resting(now_);
  WaferState state = state_of(*wafer_, now_);
  // The outside may still use the edges in this cycle, so only a copy can be taken to its end.
  return until == now_ ? state : cycle_after(std::move(state));
}

WaferState FastModule::state_of(FastWafer& wafer, Cycle now) const {
  WaferState state = wafer.state();
  if (state.now == now) {
    return state;
  }
  // That is where the wafer came to rest. Each cycle since has counted the same stalls as the next.
  const WaferState next = cycle_after(state);
  const Cycles idle = now - std::exchange(state.now, now);
  for (std::size_t index = 0; index < state.tiles.size(); ++index) {
    if (std::optional<CoreState>& core = state.tiles[index].core) {
      for (const Stall cause : all_stall_causes) {
        Cycles& stalled = core->counters.stalled[cause];
        stalled += idle * (next.tiles[index].core->counters.stalled[cause] - stalled);
      }
    }
  }
  return state;
}

WaferState FastModule::cycle_after(WaferState state) const {
  // The copy must not take itself for deadlocked, nor look for a deadlock.
  const Cycle quiet_since = std::exchange(state.quiet_since, state.now);
  WatchState watch = std::exchange(state.watch, {});
  FastWafer copy(*run_.image, {.threads = threads_}, &state);
  copy.outlast_foreground(true);
  copy.run_until(state.now + 1);

  WaferState next = copy.state();
  next.quiet_since = next.quiet_since > state.now ? next.quiet_since : quiet_since;
  next.watch = std::move(watch);
  return next;
}

Outcome FastModule::finish(StopFacts facts) {
  if (facts.foreground_stopped) {
    wafer_->outlast_foreground(false);
  }
  return take_outcome(facts.reached);
}

Outcome FastModule::take_outcome(Cycle end) {
  stop_resting(end);
  Outcome outcome = std::move(wafer_at(end)).outcome();
  if (earlier_profile_) {
    *outcome.profile += *earlier_profile_;
  }
  follower_.reset();
  wafer_.reset();
  return outcome;
}

}  // namespace wse
