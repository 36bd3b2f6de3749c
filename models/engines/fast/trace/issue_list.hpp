#pragma once

#include <vector>

#include "models/engines/fast/trace/sync_point.hpp"
#include "models/engines/fast/trace/trace_counters.hpp"
#include "models/pe/step.hpp"

namespace wse::fast {

struct Milestone;
struct Trace;

/// Steps of the main thread that follow each other at once unless they lose the issue slot, with
/// all that each asks of the pipeline and does to it. Only the first can meet a hazard.
struct IssueRun {
  enum class Kind : std::uint8_t {
    steps,
    task_start,
    join,  ///< the wait for the microthreads that the trace retires
    end,
  };

  Kind kind{};
  /// Whether it must be simulated in step with the planes. It then has only one step.
  bool is_event = false;
  Priority priority{};
  /// Up to the next event, a microthread of this priority gets the slot whenever it is ready. There
  /// is none if the main thread holds the slot or starts a task on the way.
  std::optional<Priority> yields_to;
  std::uint8_t read_count = 0;
  std::int32_t count = 1;
  /// The fewest cycles from its last step to the next event, whatever has gone before.
  std::int32_t cycles_to_event = 0;
  /// Where the core stands before it.
  Address pc = 0;
  /// Null for most runs.
  const Milestone* milestone = nullptr;
  /// Only for steps.
  const DecodedInstruction* instruction = nullptr;

  // What each step leaves pending. A latency of 0 stands for nothing.
  ByteRange written;
  std::int16_t written_stride = 0;
  std::int16_t store_latency = 0;
  std::int16_t register_latency = 0;
  std::int16_t descriptor_latency = 0;
  RegisterId result_register{};
  DescriptorId result_descriptor{};
  Hazard refill;
  Hazard hold;

  /// Null unless it uses a queue or reads the clock.
  const SyncPoint* sync_point = nullptr;
  /// Those reads that may have to wait for a store.
  std::array<ByteRange, max_sources> reads;
  /// In the trace's own time: that of its first step, and the one after the step before.
  std::int32_t first_beat = 0;
  std::int32_t beat_after_previous = 0;
  /// From then on, nothing is pending that the steps before its last have left.
  std::int32_t settled_beat = 0;

  std::int32_t last_beat() const { return first_beat + count - 1; }
  /// The fewest cycles from a step of it to the next.
  int least_gap() const { return std::max({1, refill.beats, hold.beats + 1}); }
};

/// Where a main thread that has been alone stands as it comes to issue a run.
struct Milestone {
  static constexpr std::size_t runs_apart = 4;

  std::int32_t run = 0;
  std::int32_t beat = 0;
  // The cycles from the trace's start.
  std::int32_t busy = 0;
  std::array<std::int32_t, hazard_stalls.size()> stalled{};
  Pipeline pipeline;
};

/// A trace without its timing, for cores whose microthreads change that.
struct IssueList {
  /// The last is the end or a join.
  std::vector<IssueRun> runs;
  /// For every few runs, counted back from the last that has steps. Runs point to them.
  std::vector<Milestone> milestones;
  /// Whether the trace goes on after its last step, while the slot is held or the pipeline refills.
  bool has_tail = false;
  /// The trace's counters but for its cycles.
  Counters events;
};

/// Lets an ordinary core go through the trace again, and notes what it does to its pipeline.
IssueList list_issues(const Trace& trace);

}  // namespace wse::fast
