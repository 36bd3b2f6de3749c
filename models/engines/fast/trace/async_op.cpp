#include "models/engines/fast/trace/async_op.hpp"

#include <algorithm>

#include "models/engines/fast/trace/dry_run.hpp"

namespace wse::fast {
namespace {

ByteRange whole_words(ByteRange bytes) {
  return {bytes.first / word_bytes * word_bytes,
          (bytes.end + word_bytes - 1) / word_bytes * word_bytes};
}

/// Lets an ordinary core run the microthread alone, and notes what it does.
class Follower : public CoreObserver {
 public:
  explicit Follower(AsyncOp& op) : op_(op) {}

  /// Returns whether the steps take a cycle each, move through memory by fixed strides, and never
  /// fault.
  bool follow(const CoreSetup& setup, const DescriptorFile& descriptors) {
    CoreState state{.control = {.descriptors = descriptors}};
    state.scheduler.is_in_task = false;
    Launch launch = op_.launch;
    launch.completion = Launch::Completion::none;
    state.scheduler.microthreads.start(launch, op_.operation, {});
    DryRun dry_run(setup, this, std::move(state));
    while (is_regular_ && element_ < op_.length() && !dry_run.core().has_stopped()) {
      const bool is_first = element_ == 0;
      dry_run.step();
      if (is_first) {
        op_.step_events = events_of(dry_run.core().counters());
      }
    }
    op_.all_events = events_of(dry_run.core().counters());
    op_.written = op_.touched[0];
    return is_regular_ && element_ == op_.length();
  }

 private:
  void on_issue(Coord /*at*/, Cycle /*now*/, const Issue& issue) override {
    is_regular_ = issue.step.hold_cycles == 0;
    for (int in_step = 0; in_step < issue.step.elements; ++in_step) {
      note_element(issue.step, in_step);
    }
  }

  void note_element(const Step& step, int in_step) {
    for (int index = 0; index < op_.operation.operand_count; ++index) {
      if (Operand& operand = op_.operands[index]; operand.space == Space::memory) {
        const Address address = step.addresses[index][in_step];
        if (element_ == 0) {
          operand.at = address;
        } else if (element_ == 1) {
          operand.stride = static_cast<std::int16_t>(address - operand.at);
        }
        is_regular_ = is_regular_ && address == operand.at + element_ * operand.stride;
        op_.touched[index] = whole_words(
            {std::min(operand.at, address), std::max(operand.at, address) + operand.bytes});
      }
    }
    ++element_;
  }

  AsyncOp& op_;
  int element_ = 0;
  bool is_regular_ = true;
};

void describe_operands(const DescriptorFile& descriptors, AsyncOp& op) {
  for (int index = 0; index < op.operation.operand_count; ++index) {
    const Operation::Operand& bound = op.operation.operands[index];
    Operand& operand = op.operands[index];
    operand = {.space = Space::registers, .bytes = op.operation.spec().element_bytes[index]};
    if (bound.kind == DescriptorKind::none) {
      continue;
    }
    op.descriptors[index] = descriptors[bound.descriptor()];
    const int queue = op.descriptors[index].descriptor.queue;
    if (bound.kind == DescriptorKind::fabric_in) {
      operand.space = Space::received;
      op.input = input_queue(queue);
    } else if (bound.kind == DescriptorKind::fabric_out) {
      operand.space = Space::sent;
      op.output = output_queue(queue);
    } else {
      operand.space = Space::memory;
    }
  }
}

bool has_async_form(const Operation& operation) {
  const Claims& claims = operation.claims;
  return operation.remaining > 0 && claims.fifos.empty() && claims.inputs.size() <= 1 &&
         !(claims.inputs | claims.outputs).empty() &&
         operation.operands[0].kind != DescriptorKind::none &&
         !operation.spec().faults_on_zero_divisor;
}

}  // namespace

void AsyncOp::place_walks(int elements, DescriptorFile& file) const {
  for (int index = 0; index < operation.operand_count; ++index) {
    if (operands[index].space == Space::memory) {
      DescriptorRegister& walk = file[operation.operands[index].descriptor()] = descriptors[index];
      for (int element = 0; element < elements; ++element) {
        step_forward(walk.place, walk.descriptor);
      }
    }
  }
}

Counters AsyncOp::events(int elements) const {
  if (elements == length()) {
    return all_events;
  }
  Counters events;
  for (const EventCounter& counter : event_counters) {
    events.*counter.field = step_events.*counter.field * (elements / operation.width);
  }
  return events;
}

Claims Outstanding::claims() const {
  Claims claims;
  for (const MicrothreadId id : ids_) {
    claims |= ops_[id]->operation.claims;
  }
  return claims;
}

void Outstanding::add(const AsyncOp& op) {
  ids_.insert(op.launch.id);
  ops_[op.launch.id] = &op;
}

void Outstanding::retire(MicrothreadSet ended, Tasks& tasks) {
  for (const MicrothreadId id : ended) {
    ops_[id]->launch.complete(tasks);
    ops_[id] = nullptr;
    ids_.erase(id);
  }
}

bool Outstanding::races_with(ByteRange bytes, bool is_write) const {
  const auto overlaps = [&](ByteRange other) { return other.overlaps(bytes); };
  for (const MicrothreadId id : ids_) {
    if (is_write ? std::ranges::any_of(ops_[id]->touched, overlaps) : overlaps(ops_[id]->written)) {
      return true;
    }
  }
  return false;
}

bool Outstanding::unblocks(TaskId task) const {
  for (const MicrothreadId id : ids_) {
    const Launch& launch = ops_[id]->launch;
    if (launch.completion == Launch::Completion::unblock && launch.task == task) {
      return true;
    }
  }
  return false;
}

std::optional<MicrothreadSet> Outstanding::awaited_by_tasks(const Tasks& tasks,
                                                            QueueSet inputs) const {
  MicrothreadSet relevant;
  EnumSet<TaskId> to_be_activated;
  for (const MicrothreadId id : ids_) {
    const Launch& launch = ops_[id]->launch;
    if (launch.completion != Launch::Completion::none) {
      relevant.insert(id);
    }
    if (launch.completion == Launch::Completion::activate) {
      to_be_activated.insert(launch.task);
    }
  }
  const auto candidates_after = [&](MicrothreadSet ended) {
    Tasks later = tasks;
    Outstanding(*this).retire(ended, later);
    return later.candidates(inputs);
  };

  // Either all are needed before anything can start, or none makes a difference.
  const Tasks::Candidates at_once = candidates_after({});
  bool needs_all = !relevant.empty();
  bool needs_none = !at_once.activated || !to_be_activated.contains(*at_once.activated);
  for (unsigned bits = 0; bits <= relevant.bits(); ++bits) {
    if (const auto ended = MicrothreadSet::from_bits(bits); (ended - relevant).empty()) {
      const Tasks::Candidates candidates = candidates_after(ended);
      needs_all = needs_all && (ended == relevant || candidates == Tasks::Candidates{});
      needs_none = needs_none && candidates == at_once;
    }
  }
  if (needs_all) {
    return relevant;
  }
  // A queue starts no task while a microthread reads it.
  return needs_none && (at_once.queues & claims().inputs).empty() ? std::optional(MicrothreadSet{})
                                                                  : std::nullopt;
}

const AsyncOp* AsyncOps::find(const CoreSetup& setup, const Launch& launch,
                              const ControlState& control, const Outstanding& others) {
  DescriptorFile descriptors = control.descriptors;
  AsyncOp op{launch};
  try {
    start_operation(setup.parameters, setup.code->fetch(control.pc), control.pc, descriptors,
                    Queues({}, setup.fabric, nullptr), others.claims(), op.operation);
  } catch (const Fault&) {
    return nullptr;
  }
  if (!has_async_form(op.operation)) {
    return nullptr;
  }
  describe_operands(descriptors, op);

  std::pair key{control.pc, Address{0}};
  for (const DescriptorRegister& each : op.descriptors) {
    key.second += each.descriptor.base + each.place.offset;
  }
  const std::scoped_lock lock(mutex_);
  auto [known, end] = ops_.equal_range(key);
  while (known != end && !known->second.is_same_work(op)) {
    ++known;
  }
  if (known == end && !Follower(op).follow(setup, descriptors)) {
    return nullptr;
  }
  const AsyncOp& found = (known != end ? known : ops_.emplace(key, op))->second;
  const auto races = [&](ByteRange bytes) { return others.races_with(bytes, false); };
  return others.races_with(found.written, true) || std::ranges::any_of(found.touched, races)
             ? nullptr
             : &found;
}

}  // namespace wse::fast
