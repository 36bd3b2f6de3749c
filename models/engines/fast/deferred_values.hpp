#pragma once

#include "models/engines/fast/mesh/mesh.hpp"
#include "models/engines/fast/wave_planner.hpp"
#include "models/support/thread_pool.hpp"

namespace wse::fast {

/// Computes the values that the timing has run ahead of.
///
/// The order of a stream's payloads does not depend on time, so a PE can go on whenever those that
/// it needs are there. Work goes in waves: all PEs that can get through their trace do so in
/// batches, and then what they sent is delivered. Only when none can, and some are overdue, do
/// those take part of a trace, as PEs must that talk back and forth within one. A PE's
/// microthreads go on whenever its main thread cannot.
///
/// Each thread has a group of neighbouring PEs, and takes on others only when it has run out of
/// work. So their data seldom move from one host core's cache to another's.
class DeferredValues {
 public:
  /// `kept_payloads` is as in the engine's options.
  DeferredValues(Mesh& mesh, std::size_t kept_payloads, ThreadPool& pool);

  /// Each PE's pending operations must say what it owes. What is overdue must be all that the
  /// timing had passed at some one cycle.
  void catch_up();

 private:
  void wake_all();
  /// Returns whether any PE can go on.
  bool plan_wave();
  void plan(WavePlanner::Turn turn);
  void compute_wave();
  void deliver();

  PeGroups groups_;
  const PerColor<std::vector<StreamSwitch*>>& stream_switches_;
  ThreadPool& pool_;
  /// For each group.
  std::vector<WavePlanner> planners_;
  // For each thread.
  std::vector<BatchExecutor> executors_;
  std::vector<Courier> couriers_;
};

}  // namespace wse::fast
