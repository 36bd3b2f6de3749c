#pragma once

#include "models/engines/fast/timing/block.hpp"
#include "models/engines/fast/timing/hand_over.hpp"
#include "models/wafer/observers.hpp"

namespace wse::fast {

/// One thread's means of doing what the planes leave to be done for each core.
class alignas(64) CoreRunner {
 public:
  /// The last two may be null.
  CoreRunner(Loader& loader, TraceCache& trace_cache, std::unique_ptr<TraceProfiler> profiler,
             Observer* watcher)
      : trace_cache_(trace_cache),
        profiler_(std::move(profiler)),
        hand_over_(loader, trace_cache, profiler_.get(), watcher) {
    observers_.add(profiler_.get());
    observers_.add(watcher);
  }

  /// Of the work that this runner has done.
  TraceProfiler* profiler() const { return profiler_.get(); }
  /// What an interpreted core is to report to. It may be null.
  CoreObserver* observer_for(const Pe& pe) {
    return pe.is_watched ? observers_.if_any() : profiler_.get();
  }
  HandOver& hand_over() { return hand_over_; }
  /// Before traces are dropped from the cache, and at the end.
  void forget_traces() {
    hand_over_.forget_replay();
    if (profiler_) {
      profiler_->flush();
    }
  }

  /// After the planes' step, if any cores have passed a sync point. Lists and counts them, and has
  /// the host fetch their state while the routers are stepped. A small grid needs none of that, and
  /// counts as one.
  int notice(Block& block, const Round& round);
  /// Then does what their sync points ask for, and arms the next ones.
  void attend(Block& block, Cycle now, const Round& round);

  /// After the planes' step, for the cores that have microthreads. Returns how many were due.
  int step_shared_slots(Block& block, Cycle now);
  /// Between rounds, before their positions are looked at.
  void catch_up_shared_slots(Block& block, Cycle now);

 private:
  static void send_token(Site site, const SyncPoint& sync_point, Cycle now) {
    if (sync_point.actions.contains(SyncAction::send_token)) {
      site.send_token(buffer_of(std::min(sync_point.queue, sync_point.second_queue)),
                      site.pe()->trace()->token, now, sync_point.wavelets - 1);
    }
  }
  void note_clock_reading(Site site, const SyncPoint& sync_point, Cycle now);

  void attend_small_grid(Block& block, Cycle now, const Round& round);
  void attend_eagerly(Block& block, Cycle now, const Round& round);
  void pass_deferred(Site site, Cycle now);
  void pass_eagerly(Site site, Cycle now, const Round& round);
  bool end_trace(Site site);
  const SyncPoint* enter_next_trace(Site site);

  /// Eager values need a look at each step.
  static bool may_stream(Site site) { return site.mode() == ValueMode::deferred; }
  void step_shared_slot(Site site, Cycle now, QueueMoves& moves);
  void pass_shared(Site site, const SyncPoint& point, Cycle now);
  void begin_sharing(Site site);
  void go_on_sharing(Site site);
  bool enter_shared_trace(Site site);

  TraceCache& trace_cache_;
  std::unique_ptr<TraceProfiler> profiler_;
  Observers observers_;
  HandOver hand_over_;
  /// The cores that have passed a sync point in this cycle, with eager values and with deferred.
  std::vector<unsigned> passed_eagerly_;
  std::vector<unsigned> passed_deferred_;
  /// Those with microthreads that are to be stepped in it.
  std::vector<unsigned> due_;
  /// For the streams of clock readings.
  SpareSlots spares_;
};

}  // namespace wse::fast
