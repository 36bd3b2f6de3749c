#pragma once

#include <map>
#include <set>
#include <tuple>

#include "models/engines/fast/payloads/stream_switch.hpp"
#include "models/engines/fast/values/simd_batch.hpp"
#include "models/support/thread_pool.hpp"

namespace wse::fast {

/// Computes the values that the timing has run ahead of.
///
/// The order of a stream's payloads does not depend on time, so a PE can go on whenever those that
/// it needs are there. Work goes in waves: all PEs that can get through their trace do so in
/// batches, and then what they sent is delivered. Only when none can, and some are overdue, do
/// those take part of a trace, as PEs must that talk back and forth within one. A PE's
/// microthreads go on whenever its main thread cannot.
class DeferredValues {
 public:
  DeferredValues(std::span<Pe> pes, const PerColor<std::vector<StreamSwitch*>>& stream_switches,
                 ThreadPool& pool)
      : pes_(pes), stream_switches_(stream_switches), pool_(pool) {}

  /// Each PE's pending operations must say what it owes. What is overdue must be all that the
  /// timing had passed at some one cycle.
  void catch_up();

 private:
  /// Payloads on their way into a stream.
  struct Load {
    Stream* stream = nullptr;
    std::span<const Word> payloads;
  };
  struct alignas(64) Worker {
    BatchExecutor executor;
    Outbox outbox;
    SpareSlots spares;
    std::vector<Load> loads;
    /// Those that may be able to pass something on.
    std::vector<StreamSwitch*> stream_switches;
    std::vector<Pe*> woken;
    std::set<Stream*> drained;
  };
  /// A trace, an order of its operations, and the first and the end of a part of those.
  using Part = std::tuple<const Trace*, const OpSequence*, std::int32_t, std::int32_t>;
  /// How a woken PE can go on. One that is held back lets its listeners go first.
  struct Prospect {
    enum class Kind : std::uint8_t {
      waiting,
      ready,
      held_back,
      microthreads_ready,
      microthreads_held_back,
      stuck,
    };

    Kind kind{};
    /// Only for a main thread that can get through its trace.
    Part part;
  };

  bool is_wave_empty() const { return wave_.empty() && threaded_wave_.empty(); }
  void wake(Pe& pe);
  void schedule_woken();
  static Part part_up_to(const Pe& pe, std::int32_t end_op);
  static Prospect prospect_of(Pe& pe);
  void enlist(Pe* pe, const Prospect& prospect);
  void schedule_held_back();
  void schedule_stuck();
  void compute_wave();
  void deliver(Color color, Worker& worker);
  static void note_drained(Stream& stream, Worker& worker);
  static void prefetch_loads(std::span<const Load> loads);
  static void deliver_one(Load load, Worker& worker);
  static void tell_listeners(const Stream& stream, Worker& worker);
  static void run_stream_switches(Worker& worker);

  std::span<Pe> pes_;
  const PerColor<std::vector<StreamSwitch*>>& stream_switches_;
  ThreadPool& pool_;
  std::vector<Worker> workers_;
  std::vector<Pe*> woken_;
  /// For each of those.
  std::vector<Prospect> prospects_;
  std::map<Part, std::vector<Pe*>> held_back_;
  std::vector<Pe*> held_back_threads_;
  std::vector<Pe*> stuck_;
  std::map<Part, std::vector<Pe*>> wave_;
  /// Those whose microthreads compute in this wave, in place of their main threads.
  std::vector<Pe*> threaded_wave_;
};

}  // namespace wse::fast
