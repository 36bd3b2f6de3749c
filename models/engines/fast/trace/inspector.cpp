#include "models/engines/fast/trace/inspector.hpp"

#include <algorithm>

namespace wse::fast {
namespace {

constexpr std::string_view race = "work that depends on whether a microthread has ended";

/// Empty if a trace can hold its steps. The binding names every member, so a new feature of
/// descriptors does not compile until it is decided here.
std::string_view obstacle_in(const Descriptor& descriptor) {
  const auto& [kind, length, base, dimension_count, dimensions, keeps_place, push_task, pop_task,
               queue, advances_switch, index, moves_control, is_packed, ends_on_control,
               notifies_on_demand, allows_endless] = descriptor;
  if (descriptor.is_endless()) {
    return "an endless vector";
  }
  if (descriptor.sends_control()) {
    return "a descriptor that sends control wavelets";
  }
  return is_packed ? "two elements in one wavelet" : "";
}

/// The word that a register was loaded from, if the few instructions before `pc` show that. It is
/// only a hint, as control may have come another way.
std::optional<Address> loaded_from(const Code& code, Address pc, RegisterId id) {
  constexpr Address reach = 8 * instruction_bytes;
  for (Address back = instruction_bytes; back <= std::min(pc, reach); back += instruction_bytes) {
    const DecodedInstruction* instruction = code.find(pc - back);
    if (instruction != nullptr && instruction->result_register() == id) {
      return instruction->spec->action == Action::load
                 ? std::optional<Address>(instruction->operands[1])
                 : std::nullopt;
    }
  }
  return std::nullopt;
}

constexpr Evaluate equality = nullptr;

/// A guard asks only whether a branch goes the same way, so a test and its opposite are one.
Evaluate test_of_branch(const InstructionSpec& branch) {
  return branch.mnemonic == "beq" || branch.mnemonic == "bne" ? equality : branch.evaluate;
}

}  // namespace

Decision Inspector::leave(std::string_view obstacle) {
  trace_.obstacle = obstacle;
  return Decision::leave_trace;
}

Decision Inspector::join(MicrothreadSet microthreads) {
  to_join_ = microthreads & outstanding_.ids();
  return to_join_.empty() ? Decision::go_on : Decision::join;
}

Decision Inspector::inspect_task_start() {
  const Tasks& tasks = core().task_state().tasks;
  if (!outstanding_.ids().empty()) {
    const std::optional<MicrothreadSet> awaited =
        outstanding_.awaited_by_tasks(tasks, program_.inputs);
    if (!awaited || !awaited->empty()) {
      return awaited ? join(*awaited) : leave(race);
    }
  }
  const auto [queues, activated, wrapped_queues] = tasks.candidates(program_.inputs);
  if (!wrapped_queues.empty()) {
    return leave("a round robin that asks a higher queue before a lower one");
  }
  if (activated ? !tasks.has_handler(*activated) : queues.empty()) {
    return leave(activated ? "a fault" : "only a control wavelet can start a task");
  }
  if (queues.size() + (activated ? 1 : 0) == 1) {
    return Decision::go_on;
  }
  return outstanding_.ids().empty()
             ? Decision::choose
             : leave("several tasks that may start while a microthread runs");
}

Decision Inspector::inspect_instruction() {
  const DecodedInstruction* instruction = program_.setup.code->find(core().pc());
  const bool is_handed_over = core().task_state().pending_launch.has_value();
  if (instruction == nullptr || (is_handed_over && !instruction->is_data_instruction())) {
    return leave("a fault");
  }
  if (instruction->spec->action != Action::load_descriptor) {
    for (const DescriptorId id : instruction->descriptors_used) {
      if (const std::string_view obstacle = obstacle_in(core().descriptors()[id].descriptor);
          !obstacle.empty()) {
        return leave(obstacle);
      }
    }
  }
  if (is_handed_over) {
    return inspect_launch();
  }
  if (!outstanding_.ids().empty()) {
    const Claims taken = outstanding_.claims();
    const QueuesInPlay queues = queues_named(*instruction, core().descriptors());
    if (!(instruction->descriptors_used & taken.descriptors).empty() ||
        !((queues.inputs & taken.inputs) | (queues.outputs & taken.outputs)).empty()) {
      return leave(race);
    }
  }
  return inspect_action(*instruction);
}

Decision Inspector::inspect_launch() {
  to_launch_ = program_.async_ops.find(program_.setup, *core().task_state().pending_launch,
                                       core().control(), outstanding_);
  return to_launch_ != nullptr
             ? Decision::launch
             : leave(
                   "a microthread that is no plain transfer, or that shares its data with another");
}

Decision Inspector::inspect_data(const DecodedInstruction& instruction) {
  if (queues_named(instruction, core().descriptors()).inputs.size() > 1) {
    return leave("two fabric inputs in one instruction");
  }
  if (!instruction.spec->faults_on_zero_divisor) {
    return Decision::go_on;
  }
  const auto [result, dividend, divisor, unused] = instruction.operands;
  const bool divisor_changes =
      names_descriptor(divisor) || (!instruction.descriptors_used.empty() && result == divisor);
  return divisor_changes ? leave("an integer divisor that changes within a vector")
                         : guard_unequal(divisor, 0);
}

Decision Inspector::inspect_action(const DecodedInstruction& instruction) {
  const auto [a, b, c, unused] = instruction.operands;
  switch (instruction.spec->action) {
    case Action::branch:
      return guard(test_of_branch(*instruction.spec), {true, static_cast<Word>(a)},
                   {true, static_cast<Word>(b)});
    case Action::count_down:
      return guard_unequal(a, 1);
    case Action::jump_register:
    case Action::repeat:
      return guard_value(a);
    case Action::load_indexed:
    case Action::store_indexed:
    case Action::set_base:
    case Action::set_length:
      return guard_value(b);
    case Action::load_descriptor:
      return guard_descriptor(b);
    case Action::compute:
    case Action::dot:
      return inspect_data(instruction);
    case Action::send_control: {
      const Decision decision = guard_value(b);
      return decision == Decision::go_on &&
                     (core().registers()[b] & control_word::starts_task_flag) != 0
                 ? leave("a control wavelet that starts a task")
                 : decision;
    }
    case Action::write_route:
    case Action::write_setting:
      return leave("a write to the router");
    case Action::async:
    case Action::async_activate:
    case Action::async_unblock:
    case Action::join:
      return join({static_cast<MicrothreadId>(a)});
    case Action::block:
      return outstanding_.unblocks(static_cast<TaskId>(a)) ? leave(race) : Decision::go_on;
    case Action::trap:
      return leave("a fault");
    case Action::halt:
      return outstanding_.ids().empty() ? Decision::go_on : leave(race);
    // Nothing steers these.
    case Action::load_immediate:
    case Action::load_upper:
    case Action::add_immediate:
    case Action::load:
    case Action::store:
    case Action::read_clock:
    case Action::read_clock_upper:
    case Action::jump:
    case Action::call:
    case Action::end_repeat:
    case Action::rewind:
    case Action::fifo_level:
    case Action::send_advance:
    case Action::bind_task:
    case Action::bind_control_task:
    case Action::activate:
    case Action::unblock:
    case Action::end_task:
    case Action::set_priority:
    case Action::start_round_robin:
      break;
  }
  return Decision::go_on;
}

/// A chosen trace has none. Nor does a guarded word lengthen a trace up to further guards, since
/// their ways would multiply with its own.
bool Inspector::takes_guards() const {
  return !trace_.choice && !builder_.has_loaded_guarded_word();
}

/// Guards are tested at the trace's start, so one on a value that the trace has computed
/// has to wait for the next.
Decision Inspector::guard(Evaluate test, RegisterGuard::Input first, RegisterGuard::Input second) {
  const Registers& registers = core().registers();
  RegisterGuard made{test, {first, second}};
  made.outcome = made.outcome_for(registers);
  Decision decision = Decision::go_on;
  for (RegisterGuard::Input& input : made.inputs) {
    const auto id = static_cast<RegisterId>(input.number_or_value);
    if (input.is_register && builder_.known().contains(id)) {
      input = {false, input.read(registers)};
    } else if (input.is_register && (!takes_guards() || trace_.registers_written.contains(id))) {
      if (!builder_.foreseen().contains(id)) {
        return Decision::end_at_data;
      }
      decision = Decision::end_trace;
    }
  }
  if (decision == Decision::go_on && (made.inputs[0].is_register || made.inputs[1].is_register)) {
    trace_.register_guards.push_back(made);
  }
  return decision;
}

Decision Inspector::guard_unequal(std::int32_t id, Word value) {
  return guard(equality, {true, static_cast<Word>(id)}, {false, value});
}

Decision Inspector::guard_value(std::int32_t operand) {
  const auto id = static_cast<RegisterId>(operand);
  const Word value = core().registers()[operand];
  const Decision decision = guard(equality, {true, static_cast<Word>(operand)}, {false, value});
  if (decision == Decision::go_on && !builder_.known().contains(id)) {
    builder_.learn(id, value);
    guard_origin(id);
  }
  return decision;
}

/// A spilled address is loaded for each use, and each load would end a trace. So the word that a
/// guarded register has just been loaded from is guarded too.
void Inspector::guard_origin(RegisterId id) {
  const std::optional<Address> address = loaded_from(*program_.setup.code, core().pc(), id);
  if (!address || *address % word_bytes != 0 || *address >= memory_.size()) {
    return;
  }
  const ByteRange word{*address, *address + word_bytes};
  if (!builder_.knows(*address) && !builder_.stored().overlaps(word) &&
      !outstanding_.races_with(word, false) &&
      memory_.load(*address, word_bytes) == core().registers()[number(id)]) {
    guard_word(*address);
    builder_.learn(trace_.memory_guards.back());
  }
}

void Inspector::guard_word(Address address) {
  trace_.memory_guards.push_back({address, memory_.load(address, word_bytes)});
  dry_run_.provide(trace_.memory_guards.back());
}

Decision Inspector::guard_descriptor(Address address) {
  if (address % word_bytes != 0 || address + word_bytes > memory_.size()) {
    return leave("a fault");
  }
  const Address end = std::min<Address>(
      address + descriptor_words(memory_.load(address, word_bytes)) * word_bytes, memory_.size());
  if (!takes_guards() || builder_.stored().overlaps({address, end})) {
    return Decision::end_at_data;
  }
  for (Address word = address; word + word_bytes <= end; word += word_bytes) {
    guard_word(word);
  }
  return Decision::go_on;
}

}  // namespace wse::fast
