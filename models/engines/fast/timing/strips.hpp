#pragma once

#include <atomic>
#include <span>

#include "models/engines/fast/timing/core_runner.hpp"
#include "models/support/thread_pool.hpp"

namespace wse::fast {

/// The bits that a row of tiles should take, for all threads to have equally many blocks with
/// equally many tiles.
int balanced_row_bits(Area area, int threads);

/// Takes the blocks through time, in strips that are long enough to have only the strips before
/// and after them as neighbours.
///
/// Nothing crosses a link in less than a hop, so a strip may run that far ahead of its neighbours.
/// Threads sweep them aslant in time: a strip gets many cycles further while it is in the cache.
/// Two threads share a band of strips, which they sweep from its ends until they meet, so the
/// quicker does more. The bands move with the work.
class Strips {
 public:
  Strips(std::span<Block> blocks, std::size_t strip_blocks, Cycles hop, ThreadPool& pool);

  /// Brings all strips to the end of the round, or of the run if that comes first. Returns which.
  Cycle run(Round round, std::span<CoreRunner> runners);

  /// For blocks that have been fast-forwarded there.
  void move_to(Cycle cycle);

  /// The run lasts at least until then, whatever the foreground does.
  void promise(Cycle cycle);
  bool has_foreground_stopped() const;

 private:
  struct alignas(64) Strip {
    std::span<Block> blocks;
    /// The first cycle that it has not simulated.
    std::atomic<Cycle> clock{};
    /// It is visited in step with its neighbours, whether or not it can go on.
    std::atomic<std::int64_t> visits = 0;
    /// Since the bands were last drawn.
    std::int64_t effort = 0;
  };

  struct alignas(64) Band {
    std::int64_t first = 0;
    std::int64_t count = 0;
    int members = 0;
    /// Each sweep takes each strip once.
    std::atomic<std::int64_t> strips_taken = 0;
    std::atomic<std::int64_t> arrivals = 0;

    bool take_strip(std::int64_t sweep);
  };
  /// The visits that every strip is to get, counted from the start of the run.
  struct Turns {
    std::int64_t first = 0;
    std::int64_t end = 0;
  };

  void draw_bands();
  void sweep_band(int member, Turns turns, const Round& round, CoreRunner& runner);
  void visit(std::size_t index, std::int64_t turn, const Round& round, int member,
             CoreRunner& runner);

  std::vector<Strip> strips_;
  int members_;
  std::vector<Band> bands_;
  Cycles hop_;
  ThreadPool& pool_;
  /// A cycle that the run is sure to reach: the furthest that a foreground core has come. Strips
  /// without one stay below it.
  alignas(64) std::atomic<Cycle> ceiling_{};
};

}  // namespace wse::fast
