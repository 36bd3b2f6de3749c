#pragma once

#include "models/engines/fast/deferred_values.hpp"
#include "models/engines/fast/eager_region.hpp"
#include "models/engines/fast/fast_forward/fast_forwarder.hpp"
#include "models/engines/fast/fast_wafer.hpp"
#include "models/engines/fast/mesh/mesh.hpp"
#include "models/engines/fast/timing/strips.hpp"

namespace wse::fast {

/// Takes the wafer through epochs, in each of which a tile's values are deferred or eager.
/// Between the rounds of an epoch all tiles stand at one cycle.
class Scheduler {
 public:
  Scheduler(const Image& image, const FastOptions& options, Mesh& mesh, Loader& loader,
            ThreadPool& pool);

  /// Sets the cores and the fabric to a state, or without one to cycle 0.
  void load(const WaferState* start);

  Cycle now() const { return now_; }
  Cycles cycles_skipped() const { return cycles_skipped_; }
  Strips& strips() { return strips_; }
  const Strips& strips() const { return strips_; }

  /// Simulates a round, or what there is of one before `limit` and the end of the run. It
  /// may then fast-forward further, up to `limit`.
  void run_round(Cycle limit);
  /// Cores with microthreads may lag behind `now`. This brings them up to it.
  void update_positions();
  /// For a wafer that has long been at rest, and gets nothing from outside before `end`.
  void rest_until(Cycle end);

  // Both are for `end`, which may lie before `now` if nothing has happened since.

  /// Fills in the state of every tile. The run can go on afterwards.
  void read_state(Cycle end, WaferState& state);
  /// Completes every core and count at the end of the run.
  void finish(Cycle end);

  /// The sum of all threads' work, if the options ask for it.
  std::optional<Profile> profile() const;
  PathUsage paths() const;

 private:
  enum class Due : std::uint8_t { whole_traces, everything };

  void step_through(const Round& round);
  void skip_to(Cycle landing);
  void begin_epoch(Cycle limit);
  Cycle plan_epoch(Cycle limit, bool is_caught_up);
  void plan_stepped_parts();
  Cycle horizon(Cycle wanted, bool is_caught_up);
  void flush_counters();
  void catch_up(Due due);
  void trim_traces();
  void check_invariants();
  /// Brings values and counters up to the timing, and then has all threads go through the cores.
  void settle_cores(Cycle end, const std::function<void(HandOver&, Site)>& job);
  /// On all threads.
  void for_each_block(const std::function<void(Block&)>& job);

  const FastOptions& options_;
  Mesh& mesh_;
  ThreadPool& pool_;
  TraceCache trace_cache_;
  std::vector<CoreRunner> runners_;
  Strips strips_;
  EagerRegion eager_region_;
  DeferredValues deferred_values_;
  FastForwarder fast_forwarder_;

  Cycle started_at_{};
  Cycle now_{};
  Cycle epoch_end_{};
  Cycle counted_at_{};
  std::int64_t rounds_ = 0;
  bool planned_for_control_tasks_ = false;
  /// The last cycle up to which any tile had deferred values.
  Cycle deferred_until_{};

  Cycles cycles_skipped_ = 0;
  /// Of cores on traces. The interpreted ones are among the eager.
  PathUsage usage_;
  /// What the last plan has run into first.
  std::optional<Slowdown> slow_part_;
};

}  // namespace wse::fast
