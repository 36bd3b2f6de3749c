#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "models/engines/fast/values/simd_batch.hpp"

namespace wse::fast {

/// A PE whose stream has grown beyond this lets its listeners go first.
inline constexpr std::size_t most_waiting_payloads = std::size_t{4} * max_transfers;

/// Finds out which of a group of PEs can go on with their deferred values, and puts those into
/// batches. Planners of different groups work side by side.
class alignas(64) WavePlanner {
 public:
  /// Who is to make up the next wave. Each kind has its turn only if no group has one before it.
  enum class Turn : std::uint8_t {
    ready,      ///< PEs that can get through their trace, or whose microthreads can go on
    held_back,  ///< the same, if they are far ahead of their listeners
    stuck,      ///< overdue PEs that can take part of a trace
  };

  void wake(Pe& pe) {
    if (!std::exchange(pe.pending.is_woken, true)) {
      woken_.push_back(&pe);
    }
  }
  /// A measure of what it has to do in that turn.
  std::size_t candidates(Turn turn) const;
  /// The last wave must have been computed.
  void plan(Turn turn, Courier& courier);

  /// A batch without a trace is of PEs whose microthreads compute, in place of their main threads.
  std::span<const SimdBatch> batches() const { return batches_; }
  /// A measure of the wave's work.
  std::size_t op_count() const { return op_count_; }

 private:
  /// A trace, an order of its operations, and the first and the end of a part of those.
  using Part = std::tuple<const Trace*, const OpSequence*, std::int32_t, std::int32_t>;
  struct Wave {
    std::map<Part, std::vector<Pe*>> by_part;
    std::vector<Pe*> threaded;

    void add(Pe& pe, std::int32_t end_op);
  };

  void look_at(Pe& pe, Courier& courier);
  void look_at_stuck(Pe& pe);
  void make_batches();
  void add_batches(std::span<Pe* const> pes, SimdBatch work);

  std::vector<Pe*> woken_;
  std::vector<Pe*> stuck_;
  Wave held_back_;
  Wave wave_;
  std::vector<SimdBatch> batches_;
  /// Of the batches that take part of a trace.
  std::deque<Footprint> footprints_;
  std::size_t op_count_ = 0;
};

/// Computes a batch of a wave, and notes in its PEs how far they have come.
void compute_batch(const SimdBatch& batch, BatchExecutor& executor, Courier& courier);

}  // namespace wse::fast
