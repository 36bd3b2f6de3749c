#pragma once

#include <optional>

#include "models/engines/fast/timing/block.hpp"

namespace wse::fast {

/// The one owner of a core's position on its trace.
///
/// For speed that position is spread out. The core has its trace and the cycle of beat 0. Its block
/// has its next sync point. The planes have the cycle in which that is due, the queues that it
/// needs, whether the core waits there, and how many more it passes by its repeat pattern. The
/// planes' step moves their part for all cores at once. Every other change goes through a cursor.
/// While a core has microthreads, its `SharedSlot` stands in for the planes.
class Cursor {
 public:
  explicit Cursor(Site site) : site_(site) {}

  // Where the core is. `now` is the next cycle to be stepped.

  const SyncPoint& next_sync_point() const;
  /// Why the core waits at its next sync point, if it does.
  std::optional<Stall> wait() const;
  /// The cycle of beat 0 of the trace, moved on by all waits before `now`.
  Cycle origin(Cycle now) const;
  std::int32_t beats_passed(Cycle now) const {
    return site_.pe()->shares_slot ? site_.slot().beats_passed()
                                   : std::max<Cycles>(now - origin(now), 0);
  }
  /// Throws in a test build unless the parts of the position agree.
  void check(Cycle now) const;

  // Just after a step of the planes

  /// Of a core that the step has left to be attended to.
  const SyncPoint& passed_sync_point() const { return *slot(); }
  /// Of a core whose wait the step has ended.
  const SyncPoint& awaited_sync_point() const;
  void prefetch() const { fast::prefetch(&slot()); }

  // Moving along

  /// Puts the core at the start of a trace, before its launch.
  void place(const Trace& trace, Cycle origin) const;
  void launch() const;
  /// For a core that is taken up in a wait, just after `launch`.
  void begin_wait(Stall cause) const;
  /// The core is at this beat of its trace in this cycle.
  void set_time(std::int32_t beat, Cycle cycle) const { position().origin_ = cycle - beat; }
  /// Counts the whole trace, and moves the origin to its end.
  void finish_trace() const {
    Pe& pe = *site_.pe();
    if (pe.counts.has_room_for(pe.trace()->counts)) [[likely]] {
      pe.counts += pe.trace()->counts;
    } else {
      count_in_full(pe);
    }
    position().origin_ = position().origin_ + pe.trace()->beats;
  }
  /// While values are deferred, for a core that is about to `jump`.
  void skip_to_next_trace() const {
    finish_trace();
    PendingOps& pending = site_.pe()->pending;
    position().trace_ = pending.traces[++pending.timed];
  }
  /// Of a core that has just passed a choice of tasks.
  Choice choice_made(Cycle now) const;
  /// After `finish_trace`, or a choice. Gives the first sync point.
  const SyncPoint* enter(const Trace& trace) const {
    position().trace_ = &trace;
    load_pattern();
    return trace.sync_points.data();
  }
  /// Makes a sync point the core's next, to be reached in cycle `due`, and leaves the `run` sync
  /// points from there on to the planes.
  void arm(const SyncPoint& sync_point, Cycle due, unsigned run) const;
  /// While values are deferred: arms a disarmed core that is so many beats past the start of its
  /// trace, which may lie in a later one of its pending traces.
  void jump(Cycles beats, Cycle now) const;
  /// For a core at the end of a trace that launches a microthread, and the opposite.
  void share_slot() const;
  void stop_sharing_slot() const;
  void leave_trace() const { position().trace_ = nullptr; }

  /// After `arm`, for an eager core: whether nothing is left to compute or do at the sync point at
  /// which it is next attended to.
  void note_only_arms(bool only_arms) const {
    site_.planes().only_arms.assign(site_.bit, only_arms);
  }

  // For several cores of a block at once

  /// Takes back their sync points. Those that wait are still marked as waiting.
  static void disarm(Planes& planes, const Plane& cores);
  /// For cores that were armed again while they wait.
  static void keep_waiting(Planes& planes) {
    planes.timing_wheel.cancel(planes.starved | planes.blocked);
  }
  static void end_waits(Planes& planes, const Plane& cores);
  /// Ends all runs at the sync points that they have come to.
  static void end_runs(Block& block);
  static void attend_to_all_fully(Block& block) { block.planes.only_arms = {}; }

 private:
  TracePosition& position() const { return site_.pe()->position; }
  const SyncPoint*& slot() const { return site_.block.cursors.sync_points_[site_.bit]; }

  /// Gives the planes the trace's repeat pattern, before any of its sync points is armed.
  void load_pattern() const {
    const RepeatPattern* pattern = position().trace_->pattern;
    if (pattern != nullptr && pattern != position().pattern_) {
      change_pattern(site_);
    }
  }
  [[gnu::noinline]] static void count_in_full(Pe& pe);
  [[gnu::noinline]] static void change_pattern(Site site);
  void arm_task_start(const SyncPoint& sync_point) const;

  Site site_;
};

inline void Cursor::arm(const SyncPoint& sync_point, Cycle due, unsigned run) const {
  Planes& planes = site_.planes();
  const unsigned bit = site_.bit;
  const CoreQueue queue = sync_point.queue;
  const CoreQueue second_queue = sync_point.second_queue;
  slot() = &sync_point + run;
  planes.timing_wheel.enter(bit, due);
  planes.needs[queue].set(bit);
  planes.needed.insert(queue);
  if (second_queue != no_queue) [[unlikely]] {
    planes.needs[second_queue].set(bit);
    planes.needed.insert(second_queue);
  }
  for (int several = 0; several < sync_point.wavelets - 1; ++several)
    [[unlikely]] {
      planes.needs_several[several].set(bit);
    }
  if (sync_point.actions.contains(SyncAction::start_task)) [[unlikely]] {
    arm_task_start(sync_point);
  }
  for (; run != 0; run &= run - 1) {
    planes.run_left[std::countr_zero(run)].set(bit);
  }
}

}  // namespace wse::fast
