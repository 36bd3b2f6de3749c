#include <algorithm>
#include <limits>
#include <stdexcept>

#include "models/pe/core.hpp"

namespace wse {
namespace {

constexpr Word lower_half = 0xffff;

constexpr EnumSet<DescriptorKind> any_kind{DescriptorKind::walk, DescriptorKind::fifo,
                                           DescriptorKind::fabric_in, DescriptorKind::fabric_out};

Descriptor read_descriptor(const Memory& memory, ByteRange bytes, const Code& code) {
  std::array<Word, max_descriptor_words> buffer{};
  const std::span record = std::span(buffer).first((bytes.end - bytes.first) / word_bytes);
  memory.read(bytes.first, std::as_writable_bytes(record));
  const std::optional<Descriptor> descriptor = decode_descriptor(record);
  if (!descriptor || (descriptor->sends_control() && !code.loads_control_sender())) {
    throw Fault{FaultKind::bad_descriptor, bytes.first};
  }
  return *descriptor;
}

Launch launch_of(const Instruction& async, Launch::Completion completion,
                 const ArrayArguments& arguments) {
  const auto [id, priority, task, unused] = async.operands;
  return {static_cast<MicrothreadId>(id), static_cast<Priority>(priority), completion,
          static_cast<TaskId>(task), arguments};
}

}  // namespace

// NOLINTNEXTLINE(readability-function-size): one flat case for each action.
Core::Obstacle Core::prepare_control(const DecodedInstruction& instruction, Step& step) {
  if (state_.scheduler.pending_launch) {
    throw Fault{FaultKind::bad_microthread, static_cast<Word>(state_.scheduler.pending_launch->id)};
  }
  const auto [a, b, c, unused] = instruction.operands;
  const Action action = instruction.spec->action;
  const int bytes = instruction.spec->element_bytes[0];
  step.clear();

  switch (action) {
    case Action::load:
    case Action::store:
      plan_access(instruction, b, bytes, action == Action::store, step);
      return store_obstacle(step);
    case Action::load_indexed:
    case Action::store_indexed:
      plan_access(instruction, state_.registers[b] + c, bytes, action == Action::store_indexed,
                  step);
      return store_obstacle(step);
    case Action::load_descriptor:
      plan_access(instruction, b, word_bytes, false, step);
      step.bytes_read = descriptor_words(state_.memory.load(b, word_bytes)) * word_bytes;
      step.reads[0].end = b + step.bytes_read;
      space_of(instruction).check(step.reads[0].end - word_bytes, word_bytes, false);
      return store_obstacle(step);
    case Action::send_advance:
    case Action::send_control: {
      const auto queue = static_cast<QueueId>(
          descriptor_operand(a, {DescriptorKind::fabric_out}).descriptor.queue);
      check_queue(queue, queues_.bound_outputs(), microthreads().claims().outputs);
      return queues_.has_room(queue, now()) ? Obstacle{} : Stall::output_full;
    }
    case Action::async:
    case Action::async_activate:
    case Action::async_unblock:
    case Action::join:
      return microthreads().running().contains(static_cast<MicrothreadId>(a)) ? Stall::microthread
                                                                              : Obstacle{};
    case Action::trap:
      throw Fault{FaultKind::trap};
    // The rest wait for nothing but their operands.
    case Action::compute:
    case Action::dot:
    case Action::load_immediate:
    case Action::load_upper:
    case Action::add_immediate:
    case Action::read_clock:
    case Action::read_clock_upper:
    case Action::branch:
    case Action::count_down:
    case Action::jump:
    case Action::call:
    case Action::jump_register:
    case Action::repeat:
    case Action::end_repeat:
    case Action::set_base:
    case Action::set_length:
    case Action::rewind:
    case Action::fifo_level:
    case Action::write_route:
    case Action::write_setting:
    case Action::bind_task:
    case Action::bind_control_task:
    case Action::activate:
    case Action::block:
    case Action::unblock:
    case Action::end_task:
    case Action::set_priority:
    case Action::start_round_robin:
    case Action::halt:
      break;
  }
  return std::nullopt;
}

void Core::plan_access(const DecodedInstruction& instruction, Address address, int bytes,
                       bool is_write, Step& step) const {
  space_of(instruction).check(address, bytes, is_write);
  step.addresses[0][0] = address;
  if (is_write) {
    step.written = {address, address + bytes};
    step.bytes_written = bytes;
  } else {
    step.reads[step.read_count++] = {address, address + bytes};
    step.bytes_read = bytes;
  }
}

DescriptorRegister& Core::descriptor_operand(std::int32_t operand, EnumSet<DescriptorKind> kinds) {
  DescriptorRegister& named = state_.control.descriptors[static_cast<DescriptorId>(operand)];
  if (!kinds.contains(named.kind())) {
    throw Fault{named.kind() == DescriptorKind::none ? FaultKind::descriptor_not_loaded
                                                     : FaultKind::descriptor_misused,
                static_cast<Word>(operand)};
  }
  return named;
}

void Core::write_register(std::int32_t operand, Word value) {
  state_.registers[operand] = value;
  state_.control.pipeline.write_register(static_cast<RegisterId>(operand),
                                         parameters_.integer_latency_cycles);
}

// NOLINTNEXTLINE(readability-function-size): one flat case for each action.
void Core::execute_control(const DecodedInstruction& instruction, const Step& step) {
  const auto [a, b, c, unused] = instruction.operands;
  const Action action = instruction.spec->action;
  const int bytes = instruction.spec->element_bytes[0];
  const Address following = state_.control.pc + instruction_bytes;

  switch (action) {
    case Action::load_immediate:
      write_register(a, b);
      break;
    case Action::load_upper:
      write_register(a, (state_.registers[a] & lower_half) | static_cast<Word>(b)
                                                                 << half_word_bits);
      break;
    case Action::add_immediate:
      write_register(a, state_.registers[b] + c);
      break;
    case Action::load:
    case Action::load_indexed:
      write_register(a, state_.memory.load(step.addresses[0][0], bytes));
      break;
    case Action::store:
    case Action::store_indexed:
      state_.memory.store(step.addresses[0][0], bytes, state_.registers[a]);
      break;
    case Action::read_clock:
    case Action::read_clock_upper:
      write_register(a, clock_reading(action, now()));
      break;
    case Action::fifo_level:
      write_register(a, descriptor_operand(b, {DescriptorKind::fifo}).level);
      break;
    case Action::load_descriptor:
    case Action::set_base:
    case Action::set_length:
    case Action::rewind:
      change_descriptor(instruction, step);
      break;
    case Action::send_advance:
    case Action::send_control:
      send_control(instruction);
      break;
    case Action::write_route:
      write_route(instruction);
      break;
    case Action::write_setting:
      write_setting(instruction);
      break;

    case Action::branch:
      instruction.spec->evaluate(state_.registers[a], state_.registers[b], 0) != 0
          ? go_to(c, parameters_.branch_taken_cycles)
          : go_to(following, parameters_.branch_not_taken_cycles);
      return;
    case Action::count_down:
      write_register(a, state_.registers[a] - 1);
      go_to(state_.registers[a] != 0 ? b : following, parameters_.jump_cycles);
      return;
    case Action::jump:
      go_to(a, parameters_.jump_cycles);
      return;
    case Action::call:
      write_register(a, following);
      state_.control.arguments.call(instruction.passes, following);
      go_to(b, parameters_.jump_cycles);
      return;
    case Action::jump_register:
      state_.control.arguments.return_to(state_.registers[a]);
      go_to(state_.registers[a], parameters_.jump_cycles);
      return;
    case Action::repeat:
      state_.control.loop_start = following;
      state_.control.loop_rounds = std::max(static_cast<std::int32_t>(state_.registers[a]), 0);
      go_to(state_.control.loop_rounds > 0 ? following : b, parameters_.jump_cycles);
      return;
    case Action::end_repeat:
      // The hardware loop knows its count in advance, so going round again costs no refill.
      state_.control.loop_rounds -= state_.control.loop_rounds > 0 ? 1 : 0;
      go_to(state_.control.loop_rounds > 0 ? state_.control.loop_start : following, 1);
      return;

    case Action::bind_task:
      tasks().bind(static_cast<TaskId>(a), b);
      break;
    case Action::bind_control_task:
      tasks().bind_control(a, b);
      break;
    case Action::activate:
      tasks().activate(static_cast<TaskId>(a));
      break;
    case Action::block:
      tasks().block(static_cast<TaskId>(a));
      break;
    case Action::unblock:
      tasks().unblock(static_cast<TaskId>(a));
      break;
    case Action::async:
      state_.scheduler.pending_launch =
          launch_of(instruction, Launch::Completion::none, state_.control.arguments);
      break;
    case Action::async_activate:
      state_.scheduler.pending_launch =
          launch_of(instruction, Launch::Completion::activate, state_.control.arguments);
      break;
    case Action::async_unblock:
      state_.scheduler.pending_launch =
          launch_of(instruction, Launch::Completion::unblock, state_.control.arguments);
      break;
    case Action::set_priority:
      state_.scheduler.priority = static_cast<Priority>(a);
      break;
    case Action::start_round_robin:
      tasks().start_round_robin();
      break;
    case Action::join:
      // It has done its work by waiting.
      break;

    // After these two the core is still seen at the line that ended its work.
    case Action::end_task:
      state_.scheduler.is_in_task = false;
      return;
    case Action::halt:
      stop(CoreStatus::State::halted);
      return;

    case Action::compute:
    case Action::dot:
    case Action::trap:
      throw std::logic_error("data instructions go step by step, and a trap never issues");
  }
  state_.control.pc = following;
}

/// The instruction at `target` can issue after so many cycles.
void Core::go_to(Address target, int cycles) {
  state_.control.pc = target;
  state_.control.pipeline.refill(Stall::branch, cycles);
}

void Core::change_descriptor(const DecodedInstruction& instruction, const Step& step) {
  const auto [a, b, c, unused] = instruction.operands;
  const auto id = static_cast<DescriptorId>(a);
  const Action action = instruction.spec->action;
  // Each end of a FIFO has taken its length as it began.
  const Claims& taken = microthreads().claims();
  if ((action == Action::set_length ? taken.descriptors - taken.fifos : taken.descriptors)
          .contains(id)) {
    throw Fault{FaultKind::descriptor_in_use, static_cast<Word>(a)};
  }

  if (action == Action::load_descriptor) {
    state_.control.descriptors[id] = {read_descriptor(state_.memory, step.reads[0], *code_)};
  } else if (action == Action::set_length) {
    if (state_.registers[b] > std::numeric_limits<std::uint16_t>::max()) {
      throw Fault{FaultKind::length_out_of_range, state_.registers[b]};
    }
    descriptor_operand(a, any_kind).descriptor.length = state_.registers[b];
  } else {
    DescriptorRegister& walk = descriptor_operand(a, {DescriptorKind::walk});
    walk.place = {};
    if (action == Action::set_base) {
      walk.descriptor.base = state_.registers[b];
    }
  }
  state_.control.pipeline.write_descriptor(id, parameters_.descriptor_load_cycles);
}

}  // namespace wse
