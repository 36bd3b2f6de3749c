#include <utility>

#include "models/pe/core.hpp"

namespace wse {

Operation& Core::bind_operation(const DecodedInstruction& instruction) {
  if (!state_.control.operation) {
    start_operation(parameters_, instruction, state_.control.pc, state_.control.descriptors,
                    queues_, microthreads().claims(), state_.control.operation.emplace());
  }
  return *state_.control.operation;
}

Core::Obstacle Core::prepare_operation(const DecodedInstruction& instruction, Step& step) {
  const Operation& operation = bind_operation(instruction);
  step.clear();
  if (state_.scheduler.pending_launch ||
      is_stopped_by_fifo(operation, state_.control.descriptors)) {
    return std::nullopt;
  }

  plan_step(parameters_, operation, operation.step_elements(), state_.control.descriptors,
            space_of(instruction), step);
  if (const Obstacle storing = store_obstacle(step)) {
    return storing;
  }
  if (const Obstacle fabric = fabric_obstacle(operation)) {
    return fabric;
  }
  if (const int elements = elements_before_control(operation); elements < step.elements) {
    plan_step(parameters_, operation, elements, state_.control.descriptors, space_of(instruction),
              step);
  }
  return std::nullopt;
}

/// Whether a wavelet in one of the operation's queues is a control wavelet that ends it.
bool Core::ends_at(const Operation& operation, QueueId queue, int ahead) {
  if (!queues_.is_control(queue, ahead)) {
    return false;
  }
  for (const DescriptorId id : operation.claims.descriptors) {
    const Descriptor& input = state_.control.descriptors[id].descriptor;
    if (input.kind == DescriptorKind::fabric_in && input.queue == number(queue)) {
      return !input.moves_control;
    }
  }
  return true;
}

/// Of the next step of an operation that `fabric_obstacle` has let pass. A control wavelet that
/// comes first ends the receive, and stays to start its task.
int Core::elements_before_control(const Operation& operation) {
  int wavelets = operation.step_wavelets();
  for (const QueueId queue : operation.claims.inputs) {
    for (int ahead = 0; ahead < wavelets; ++ahead) {
      wavelets = ends_at(operation, queue, ahead) ? ahead : wavelets;
    }
  }
  return std::min(operation.is_packed ? 2 * wavelets : wavelets, operation.step_elements());
}

void Core::launch_microthread() {
  const Operation& operation = *state_.control.operation;
  const Claims& claims = operation.claims;
  const bool can_wait = !claims.fifos.empty() || !(claims.inputs | claims.outputs).empty();
  if (!can_wait || operation.operands[0].kind == DescriptorKind::none) {
    throw Fault{FaultKind::bad_microthread, static_cast<Word>(state_.scheduler.pending_launch->id)};
  }
  microthreads().start(*state_.scheduler.pending_launch, operation, state_.registers);
  state_.scheduler.pending_launch.reset();
  state_.control.operation.reset();
  state_.control.pc += instruction_bytes;
}

bool Core::execute_step(Operation& operation, const Step& step, Registers& registers) {
  const InstructionSpec& spec = operation.spec();
  const bool is_dot = spec.action == Action::dot;
  Word& sum = registers[operation.operands[0].number % register_count];
  if (is_dot && !operation.has_issued) {
    sum = 0;
  }
  operation.has_issued = true;
  if (step.elements == 0) {
    note_stop_by_fifo(operation);
    return true;
  }

  Payloads payloads{};
  for (int element = 0; element < step.elements; ++element) {
    std::array<Word, max_operands> values{};
    for (int index = 1; index < operation.operand_count; ++index) {
      const int first = operation.operands[index].first_mention;
      values[index] = first == index
                          ? read_element(operation, index, step, element, registers, payloads)
                          : values[first];
    }
    if (spec.faults_on_zero_divisor && values[2] == 0) {
      throw Fault{FaultKind::division_by_zero};
    }
    --operation.remaining;
    const Word result = is_dot ? spec.evaluate(sum, values[1], values[2])
                               : spec.evaluate(values[1], values[2], values[3]);
    write_element(operation, step, element, result, registers, payloads);
  }
  move_descriptors(operation, step);
  spec.count(step.elements, state_.counters);
  return operation.remaining == 0;
}

/// For an operation that ends with elements left, or that has had none.
void Core::note_stop_by_fifo(const Operation& operation) {
  DescriptorFile& descriptors = state_.control.descriptors;
  if (operation.remaining == 0) {
    return;
  }
  if (pushes_into_full_fifo(operation, descriptors)) {
    DescriptorRegister& full = descriptors[operation.operands[0].descriptor()];
    full.is_awaited = full.descriptor.notifies_on_demand;
    // Such a program means to try again.
    state_.counters.fifo_elements_lost += full.is_awaited ? 0 : operation.remaining;
  }
  for (const Operation::Operand& source :
       std::span(operation.operands).first(operation.operand_count).subspan(1)) {
    if (source.kind == DescriptorKind::fifo && descriptors[source.descriptor()].level == 0) {
      DescriptorRegister& empty = descriptors[source.descriptor()];
      empty.is_awaited = empty.descriptor.notifies_on_demand;
    }
  }
}

/// For an operation that a control wavelet ends. Returns whether it has taken that wavelet.
bool Core::take_ending_control(const Operation& operation) {
  for (const DescriptorId id : operation.claims.descriptors) {
    const Descriptor& input = state_.control.descriptors[id].descriptor;
    const auto queue = static_cast<QueueId>(input.queue);
    if (input.kind != DescriptorKind::fabric_in || !input.ends_on_control ||
        !queues_.has_wavelet(queue, now()) || !queues_.front(queue).is_control) {
      continue;
    }
    queues_.receive(queue, now(), state_.counters);
    if (input.push_task) {
      tasks().activate(static_cast<TaskId>(*input.push_task));
    }
    if (input.pop_task) {
      tasks().unblock(static_cast<TaskId>(*input.pop_task));
    }
    return true;
  }
  return false;
}

Word Core::read_element(const Operation& operation, int index, const Step& step, int element,
                        const Registers& registers, Payloads& payloads) {
  const Operation::Operand& operand = operation.operands[index];
  if (operand.is_in_memory()) {
    return state_.memory.load(step.addresses[index][element],
                              operation.spec().element_bytes[index]);
  }
  if (operand.kind != DescriptorKind::fabric_in) {
    return registers[operand.number];
  }
  const bool is_upper_half = operation.is_packed && element % 2 == 1;
  if (!is_upper_half) {
    const Descriptor& descriptor = state_.control.descriptors[operand.descriptor()].descriptor;
    const Wavelet wavelet =
        queues_.receive(static_cast<QueueId>(descriptor.queue), now(), state_.counters);
    payloads[index] = wavelet.payload & ~(wavelet.is_control ? control_word::long_form_flag : 0);
  }
  return is_upper_half ? payloads[index] >> half_word_bits : payloads[index];
}

void Core::write_element(const Operation& operation, const Step& step, int element, Word value,
                         Registers& registers, Payloads& payloads) {
  const Operation::Operand& result = operation.operands[0];
  const int bytes = operation.spec().element_bytes[0];
  if (result.is_in_memory()) {
    state_.memory.store(step.addresses[0][element], bytes, value);
    return;
  }
  if (result.kind != DescriptorKind::fabric_out) {
    registers[result.number] = value;
    return;
  }
  Word& payload = payloads[0];
  const bool is_upper_half = operation.is_packed && element % 2 == 1;
  payload = is_upper_half ? payload | value << half_word_bits : value;
  if (operation.is_packed && !is_upper_half && element + 1 < step.elements) {
    return;
  }
  const Descriptor& output = state_.control.descriptors[result.descriptor()].descriptor;
  payload |= bytes == word_bytes || output.is_packed ? 0 : Word{output.index} << half_word_bits;
  const Wavelet wavelet{
      .payload = output.sends_control() ? payload | control_word::long_form_flag : payload,
      .is_control = output.sends_control(),
      .advances_sender = output.advances_switch && operation.remaining == 0};
  queues_.send(static_cast<QueueId>(output.queue), wavelet, now(), state_.counters);
}

void Core::move_descriptors(const Operation& operation, const Step& step) {
  for (int index = 0; index < operation.operand_count; ++index) {
    const Operation::Operand& operand = operation.operands[index];
    if (!operand.is_in_memory() || operand.first_mention != index) {
      continue;
    }
    DescriptorRegister& moved = state_.control.descriptors[operand.descriptor()];
    moved.place = step.places[index];
    if (operand.kind != DescriptorKind::fifo) {
      continue;
    }
    const bool is_push = index == 0;
    const bool unblocks_other_end = is_push ? moved.level == 0 : moved.is_full();
    const auto task = is_push ? moved.descriptor.push_task : moved.descriptor.pop_task;
    const bool is_wanted = unblocks_other_end && (std::exchange(moved.is_awaited, false) ||
                                                  !moved.descriptor.notifies_on_demand);
    if (task && is_wanted) {
      tasks().activate(static_cast<TaskId>(*task));
    }
    moved.level += is_push ? 1 : -1;
  }
}

}  // namespace wse
