#include "models/pe/operation.hpp"

#include <algorithm>
#include <limits>

#include "models/pe/banks.hpp"

namespace wse {
namespace {

constexpr int result_index = 0;
constexpr int most_elements = std::numeric_limits<int>::max();

bool suits(DescriptorKind kind, bool is_result) {
  return kind != (is_result ? DescriptorKind::fabric_in : DescriptorKind::fabric_out);
}

/// Claims a descriptor operand, and whatever queue is behind it.
void claim(Claims& claims, DescriptorId id, const Descriptor& descriptor, const Queues& queues,
           const Claims& taken) {
  if ((taken.descriptors - taken.fifos).contains(id)) {
    throw Fault{FaultKind::descriptor_in_use, static_cast<Word>(id)};
  }
  claims.descriptors.insert(id);
  const auto queue = static_cast<QueueId>(descriptor.queue);
  if (descriptor.kind == DescriptorKind::fifo) {
    claims.fifos.insert(id);
  } else if (descriptor.kind == DescriptorKind::fabric_in) {
    check_queue(queue, queues.bound_inputs(), taken.inputs | claims.inputs);
    claims.inputs.insert(queue);
  } else if (descriptor.kind == DescriptorKind::fabric_out) {
    check_queue(queue, queues.bound_outputs(), taken.outputs);
    claims.outputs.insert(queue);
  }
}

Operation::Operand bind_operand(const DecodedInstruction& instruction, int index,
                                const DescriptorFile& descriptors) {
  const std::int32_t operand = instruction.operands[index];
  if (!names_descriptor(operand)) {
    return {DescriptorKind::none, static_cast<std::uint8_t>(operand),
            static_cast<std::uint8_t>(index)};
  }

  const auto id = static_cast<DescriptorId>(descriptor_named(operand));
  const DescriptorKind kind = descriptors[id].kind();
  const bool is_result = index == result_index;
  if (kind == DescriptorKind::none) {
    throw Fault{FaultKind::descriptor_not_loaded, static_cast<Word>(id)};
  }
  const bool feeds_itself =
      kind == DescriptorKind::fifo && !is_result && operand == instruction.operands[result_index];
  if (!suits(kind, is_result) || feeds_itself) {
    throw Fault{FaultKind::descriptor_misused, static_cast<Word>(id)};
  }
  int first = is_result ? result_index : 1;
  while (instruction.operands[first] != operand) {
    ++first;
  }
  return {kind, static_cast<std::uint8_t>(id), static_cast<std::uint8_t>(first)};
}

/// Throws a `Fault` unless all its fabric operands are packed or none, and packing suits it.
bool packs_wavelets(const Operation& operation, const DescriptorFile& descriptors) {
  std::optional<std::uint8_t> packed;
  bool suits_packing = operation.claims.fifos.empty();
  for (int index = 0; index < operation.operand_count; ++index) {
    const Operation::Operand& operand = operation.operands[index];
    if (operand.kind != DescriptorKind::fabric_in && operand.kind != DescriptorKind::fabric_out) {
      continue;
    }
    const bool is_packed = descriptors[operand.descriptor()].descriptor.is_packed;
    packed = is_packed ? operand.number : packed;
    suits_packing =
        suits_packing && is_packed && operation.spec().element_bytes[index] < word_bytes;
  }
  if (packed && !suits_packing) {
    throw Fault{FaultKind::descriptor_misused, *packed};
  }
  return packed.has_value();
}

/// The elements a cycle that its unit and its walks allow.
int width_in_core(const CoreParameters& core, const DecodedInstruction& instruction,
                  const Operation& operation, const DescriptorFile& descriptors) {
  const Operation::Operand& result = operation.operands[result_index];
  const bool is_reduction =
      operation.spec().action == Action::compute && result.kind == DescriptorKind::none &&
      instruction.registers_read.contains(static_cast<RegisterId>(result.number));
  if (is_reduction || !operation.claims.fifos.empty()) {
    return 1;
  }
  int width = elements_per_cycle(core, operation.spec().unit);
  for (const DescriptorId id : operation.claims.descriptors) {
    if (const Descriptor& walk = descriptors[id].descriptor; walk.kind == DescriptorKind::walk) {
      width = width_at_stride(core, walk.dimensions[0].stride_bytes, width);
    }
  }
  return width;
}

/// A step moves all its wavelets at once, so each of its queues must be able to hold them.
int widest_fabric_step(const CoreParameters& core, const Claims& claims) {
  int wavelets = core.ramp_wavelets;
  const auto fit_to = [&](QueueSet queues, const std::vector<int>& depths) {
    for (const QueueId queue : queues) {
      wavelets = std::min(wavelets, number(queue) < std::ssize(depths) ? depths[number(queue)] : 1);
    }
  };
  fit_to(claims.inputs, core.input_queue_wavelets);
  fit_to(claims.outputs, core.output_queue_wavelets);
  return wavelets;
}

void set_width(const CoreParameters& core, const DecodedInstruction& instruction,
               const DescriptorFile& descriptors, Operation& operation) {
  if ((operation.claims.inputs | operation.claims.outputs).empty()) {
    operation.width = width_in_core(core, instruction, operation, descriptors);
    return;
  }
  operation.is_packed = packs_wavelets(operation, descriptors);
  operation.width = operation.is_packed ? 2 : 1;
  if (core.ramp_wavelets > 1) {
    const int wavelets = width_in_core(core, instruction, operation, descriptors) / operation.width;
    operation.width *= std::clamp(wavelets, 1, widest_fabric_step(core, operation.claims));
  }
}

/// The size of the widest elements that some operands have in memory.
int widest_in_memory(const Operation& operation, int first, int end) {
  int bytes = 0;
  for (int index = first; index < end; ++index) {
    if (operation.operands[index].is_in_memory()) {
      bytes = std::max<int>(bytes, operation.spec().element_bytes[index]);
    }
  }
  return bytes;
}

/// Fills in one operand's addresses, and gives the bytes that they span.
ByteRange plan_operand(const Operation& operation, int index, const DescriptorRegister& source,
                       const AddressSpace& space, Step& step) {
  const int bytes = operation.spec().element_bytes[index];
  const bool is_result = index == result_index;
  const bool is_push = is_result && source.kind() == DescriptorKind::fifo;
  Place& place = step.places[index] = source.place;
  ByteRange span{space.memory_bytes, 0};
  for (int element = 0; element < step.elements; ++element) {
    const Address address = is_push ? source.free_slot() : source.descriptor.base + place.offset;
    space.check(address, bytes, is_result, operation.operands[index].number);
    step.addresses[index][element] = address;
    span = {std::min(span.first, address), std::max(span.end, address + bytes)};
    if (!is_push) {
      step_forward(place, source.descriptor);
    }
  }
  return span;
}

}  // namespace

Claims& Claims::operator|=(const Claims& other) {
  descriptors |= other.descriptors;
  fifos |= other.fifos;
  inputs |= other.inputs;
  outputs |= other.outputs;
  return *this;
}

QueuesInPlay queues_named(const DecodedInstruction& instruction,
                          const DescriptorFile& descriptors) {
  QueuesInPlay queues;
  for (const DescriptorId id : instruction.descriptors_used) {
    const Descriptor& descriptor = descriptors[id].descriptor;
    if (descriptor.kind == DescriptorKind::fabric_in) {
      queues.inputs.insert(static_cast<QueueId>(descriptor.queue));
    } else if (descriptor.kind == DescriptorKind::fabric_out) {
      queues.outputs.insert(static_cast<QueueId>(descriptor.queue));
    }
  }
  return queues;
}

void check_queue(QueueId queue, QueueSet bound, QueueSet taken) {
  if (!bound.contains(queue)) {
    throw Fault{FaultKind::unbound_queue, static_cast<Word>(queue)};
  }
  if (taken.contains(queue)) {
    throw Fault{FaultKind::queue_in_use, static_cast<Word>(queue)};
  }
}

void start_operation(const CoreParameters& core, const DecodedInstruction& instruction, Address pc,
                     DescriptorFile& descriptors, const Queues& queues, const Claims& taken,
                     Operation& operation) {
  operation.row = row_of(*instruction.spec);
  operation.pc = pc;
  operation.operand_count = instruction.spec->operand_count();
  operation.remaining = 1;
  Claims& claims = operation.claims;
  for (int index = 0; index < operation.operand_count; ++index) {
    const Operation::Operand& operand = operation.operands[index] =
        bind_operand(instruction, index, descriptors);
    if (operand.kind == DescriptorKind::none || claims.descriptors.contains(operand.descriptor())) {
      continue;
    }
    DescriptorRegister& named = descriptors[operand.descriptor()];
    if (claims.descriptors.empty()) {
      operation.remaining = named.descriptor.is_endless() ? most_elements : named.descriptor.length;
    }
    claim(claims, operand.descriptor(), named.descriptor, queues, taken);
    if (operand.kind == DescriptorKind::walk && !named.descriptor.keeps_place) {
      named.place = {};
    }
  }
  if (claims.inputs.size() > core.fabric_inputs_per_instruction) {
    throw Fault{FaultKind::too_many_fabric_inputs, static_cast<Word>(claims.inputs.size())};
  }
  set_width(core, instruction, descriptors, operation);
}

void plan_step(const CoreParameters& core, const Operation& operation, int elements,
               const DescriptorFile& descriptors, const AddressSpace& space, Step& step) {
  step.clear();
  step.elements = elements;
  if (step.elements == 0) {
    return;
  }

  std::array<Address, max_sources> first_reads{};
  for (int index = 0; index < operation.operand_count; ++index) {
    const Operation::Operand& operand = operation.operands[index];
    if (!operand.is_in_memory()) {
      continue;
    }
    const ByteRange span =
        plan_operand(operation, index, descriptors[operand.descriptor()], space, step);
    const int bytes = step.elements * operation.spec().element_bytes[index];
    if (index == result_index) {
      step.written = span;
      step.bytes_written = bytes;
    } else if (operand.first_mention == index) {
      first_reads[step.read_count] = step.addresses[index][0];
      step.reads[step.read_count++] = span;
      step.bytes_read += bytes;
    }
  }

  const Hazard hold =
      hold_after(core, operation, elements, std::span(first_reads).first(step.read_count));
  step.hold_cycles = hold.beats;
  step.hold_cause = hold.cause;
}

Hazard hold_after(const CoreParameters& core, const Operation& operation, int elements,
                  std::span<const Address> first_reads) {
  if (operation.spec().unit == Unit::divider) {
    return {Stall::divider, core.divide_cycles - 1};
  }
  const int turns = first_reads.size() > 1 ? read_cycles(core, first_reads) : 1;
  if (access_cycles(core, elements * word_bytes) > 1) {
    const int reading =
        access_cycles(core, elements * widest_in_memory(operation, 1, operation.operand_count));
    const int writing = access_cycles(core, elements * widest_in_memory(operation, 0, 1));
    if (reading > 1 || writing > turns) {
      return {Stall::memory_port, std::max(turns * reading, writing) - 1};
    }
  }
  return first_reads.size() > 1 ? Hazard{Stall::bank_conflict, turns - 1} : Hazard{};
}

bool pushes_into_full_fifo(const Operation& operation, const DescriptorFile& descriptors) {
  const Operation::Operand& result = operation.operands[result_index];
  return result.kind == DescriptorKind::fifo && descriptors[result.descriptor()].is_full();
}

bool is_stopped_by_fifo(const Operation& operation, const DescriptorFile& descriptors) {
  const Operation::Operand& result = operation.operands[result_index];
  for (const DescriptorId id : operation.claims.fifos) {
    const bool is_push = result.kind == DescriptorKind::fifo && result.descriptor() == id;
    if (is_push ? descriptors[id].is_full() : descriptors[id].level == 0) {
      return true;
    }
  }
  return false;
}

}  // namespace wse
