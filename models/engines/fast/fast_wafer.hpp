#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "models/fabric/ports.hpp"
#include "models/image/image.hpp"
#include "models/wafer/simulation.hpp"

namespace wse {

/// Only `keep_going` changes a result.
struct FastOptions {
  int threads = 1;
  /// Called now and then with the cycle reached. Returning false interrupts the run.
  std::function<bool(Cycle)> keep_going;
  /// As `RunOptions::observer`. It may be null.
  Observer* watcher = nullptr;
  /// Whether the outcome is to have one.
  bool profile = false;
  /// How far the wafer goes between two looks at it as a whole, and the least and most that values
  /// are deferred for.
  Cycles round_cycles = 256;
  Cycles epoch_cycles = 49'152;
  /// Ends an epoch early where one PE's values would cost the host more than this, in units of one
  /// FP32 element. An interrupted run must still compute what it has deferred.
  std::optional<std::int64_t> epoch_host_cost;
  /// A stream that has grown keeps its room, up to this many payloads divided by the number of PEs.
  std::size_t kept_payloads = std::size_t{1} << 20;
  /// Timing that repeats itself is looked into only if that could spare so many cycles.
  Cycles least_skip_cycles = 2048;
  /// If more than this share of the cores need eager values, all get them.
  double largest_eager_share = 0.5;
  /// Spreads a row of tiles over this many bits, so that even a small grid has many blocks. By
  /// default the rows are spread evenly over the threads.
  std::optional<int> row_bits;
  /// Traces that no core is on are dropped when the traces have grown by so much. Beyond the most,
  /// cores leave their traces.
  std::size_t trace_growth_bytes = std::size_t{256} << 20;
  std::size_t most_trace_bytes = std::size_t{1} << 30;
  /// What recording may cost before traces must pay their way, in interpreted cycles of one core.
  std::int64_t recording_allowance = 2'000'000;
  /// For tests: makes the threads take their work in a random order.
  std::optional<std::uint32_t> shuffle_seed;
};

/// The fast engine: the whole grid as one object, with the results of the reference engine to the
/// bit. It takes a run apart into three questions, and answers each for many PEs at once:
///
/// - What does the code do? trace/ records that once for all PEs that take the same path.
/// - When does it happen? timing/ steps 1,024 tiles at a time, and fast_forward/ skips repeats.
/// - What are the values? values/ computes them, long afterwards and in SIMD lanes if it can.
///
/// The `Scheduler` brings the three together. docs/fast-engine.md says why that is exact.
class FastWafer : public Simulation {
 public:
  /// The image must outlive the wafer. Without a `start` the run begins at cycle 0.
  FastWafer(const Image& image, FastOptions options, const WaferState* start = nullptr);
  ~FastWafer() override;

  /// If it uses edge ports, the limit may grow by at most their links' latency at a time.
  void run_until(Cycle limit) override;
  /// With edge ports only the caller can tell a deadlock.
  bool has_ended() const override;
  WaferState state() override;
  Outcome outcome() && override;

  bool has_foreground_stopped() const;
  /// Whether the run has ended in a deadlock that working background cores hide.
  bool is_foreground_stuck() const;
  /// The last limit, or the end of the run if that came first.
  Cycle reached() const;
  /// How many of the cycles so far were repeats that needed no stepping.
  Cycles cycles_skipped() const;
  /// Whether the run goes on after the foreground has stopped. At first it does not.
  void outlast_foreground(bool outlasts);
  /// The cycle after the last one in which anything worked or moved.
  Cycle quiet_since() const;

  /// Whether any route crosses an edge port. If none does, the outside cannot affect the run.
  bool uses_edges() const;
  /// Whether nothing has happened for so long that `rest_until` may be used.
  bool is_at_rest() const;
  /// Passes over cycles in which nothing reaches the wafer from outside.
  void rest_until(Cycle end);

  /// For cycles from the last limit on.
  OuterEnds outer_ends(EdgePort port);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

/// Those for a run that must answer an interrupt soon.
FastOptions fast_options_for(const Image& image, const RunOptions& options);
Outcome run_on_fast_engine(const Image& image, const RunOptions& options);

/// About how much host memory the fast engine takes for each tile, beside the pages that it writes.
inline constexpr std::int64_t fast_bytes_per_tile = 6'200;

}  // namespace wse
