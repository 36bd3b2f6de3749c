#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <unordered_set>

#include "models/engines/fast/trace/op.hpp"
#include "models/engines/fast/trace/sync_point.hpp"
#include "models/pe/core.hpp"

namespace wse::fast {

/// The work of a microthread that a trace launches: elements that are alike, between
/// memory and at most one queue each way. None of them can fault.
struct AsyncOp {
  Launch launch;
  /// These two are as they were at the launch. The second has an entry for each operand.
  Operation operation;
  std::array<DescriptorRegister, max_operands> descriptors;

  // The rest follows from those.
  /// An operand in memory has its first address and its stride. Of others only the space counts.
  std::array<Operand, max_operands> operands;
  CoreQueue input = no_queue;
  CoreQueue output = no_queue;
  /// Whole words.
  ByteRange written;
  std::array<ByteRange, max_operands> touched;
  /// What each step but the last counts, and what all do.
  Counters step_events;
  Counters all_events;

  int length() const { return operation.remaining; }
  /// That of the result, which must go to the fabric.
  const Descriptor& sender() const { return descriptors[0].descriptor; }
  /// Puts its walks where they stand after so many elements.
  void place_walks(int elements, DescriptorFile& file) const;
  /// What the steps with so many elements count.
  Counters events(int elements) const;

  bool is_same_work(const AsyncOp& other) const {
    return launch == other.launch && operation == other.operation &&
           descriptors == other.descriptors;
  }
};

/// The microthreads that a core has launched and has not yet been seen to wait for. They may have
/// ended or not, so the main thread may do nothing to which that makes a difference.
class Outstanding {
 public:
  MicrothreadSet ids() const { return ids_; }
  const AsyncOp& operator[](MicrothreadId id) const { return *ops_[id]; }
  Claims claims() const;

  /// It must outlive this.
  void add(const AsyncOp& op);
  /// Carries out what happens at the end of these.
  void retire(MicrothreadSet ended, Tasks& tasks);

  /// Whether a read or a write of these bytes gives different results before and after one of them.
  bool races_with(ByteRange bytes, bool is_write) const;
  bool unblocks(TaskId task) const;
  /// For a core that has no task: those that must end before the next can start. Nothing if which
  /// task that is depends on when they end.
  std::optional<MicrothreadSet> awaited_by_tasks(const Tasks& tasks, QueueSet inputs) const;

  bool operator==(const Outstanding&) const = default;

 private:
  MicrothreadSet ids_;
  EnumArray<MicrothreadId, const AsyncOp*, max_microthreads> ops_;
};

/// The `AsyncOp`s of one program, each of which is worked out once.
class AsyncOps {
 public:
  /// For the instruction that an `async` hands over. Null if it makes no `AsyncOp`, or races with
  /// the `others`.
  const AsyncOp* find(const CoreSetup& setup, const Launch& launch, const ControlState& control,
                      const Outstanding& others);
  void keep_only(const std::unordered_set<const AsyncOp*>& needed) {
    std::erase_if(ops_, [&](const auto& entry) { return !needed.contains(&entry.second); });
  }

 private:
  std::mutex mutex_;
  /// By their instruction, and the sum of their walks' addresses.
  std::multimap<std::pair<Address, Address>, AsyncOp> ops_;
};

}  // namespace wse::fast
