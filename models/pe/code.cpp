#include "models/pe/code.hpp"

#include "models/chip/fault.hpp"

namespace wse {
namespace {

DecodedInstruction decode_for(const CoreParameters& core, int colors, Word word) {
  DecodedInstruction illegal{{}, word};
  const std::optional<Instruction> instruction = decode(word);
  if (!instruction) {
    return illegal;
  }

  DecodedInstruction decoded{*instruction, word};
  for (int i = 0; i < decoded.spec->operand_count(); ++i) {
    const OperandKind kind = decoded.spec->operands[i];
    const std::int32_t operand = decoded.operands[i];
    const bool is_stream = kind == OperandKind::result || kind == OperandKind::source;
    if (is_stream && names_descriptor(operand)) {
      decoded.descriptors_used.insert(static_cast<DescriptorId>(descriptor_named(operand)));
    } else if (kind == OperandKind::descriptor) {
      decoded.descriptors_used.insert(static_cast<DescriptorId>(operand));
    } else if (kind == OperandKind::source || kind == OperandKind::register_read ||
               kind == OperandKind::register_updated) {
      decoded.registers_read.insert(static_cast<RegisterId>(operand));
    } else if ((kind == OperandKind::microthread && operand >= core.microthreads) ||
               (kind == OperandKind::color && operand >= colors)) {
      return illegal;
    }
  }
  decoded.is_plain = decoded.spec->action == Action::compute &&
                     decoded.spec->unit != Unit::divider && decoded.descriptors_used.empty();
  return decoded.descriptors_used.bits() >> core.descriptor_registers == 0 ? decoded : illegal;
}

}  // namespace

std::optional<Descriptor> descriptor_loaded_by(const Instruction& dload, const Memory& memory) {
  const Address address = dload.operands[1];
  if (address % word_bytes != 0 || address + word_bytes > memory.size()) {
    return std::nullopt;
  }
  std::vector<Word> record(descriptor_words(memory.load(address, word_bytes)));
  if (address + record.size() * word_bytes > memory.size()) {
    return std::nullopt;
  }
  memory.read(address, std::as_writable_bytes(std::span(record)));
  return decode_descriptor(record);
}

Code::Code(const CoreParameters& core, int colors, const Memory& memory, Address code_bytes)
    : bytes_(code_bytes) {
  for (Address pc = 0; pc < code_bytes; pc += instruction_bytes) {
    const DecodedInstruction& instruction =
        instructions_.emplace_back(decode_for(core, colors, memory.load(pc, instruction_bytes)));
    if (instruction.spec != nullptr && instruction.spec->action == Action::load_descriptor) {
      loads_control_sender_ |=
          descriptor_loaded_by(instruction, memory).value_or(Descriptor{}).sends_control();
    }
  }
}

const DecodedInstruction& Code::fetch(Address pc) const {
  if (const DecodedInstruction* instruction = find(pc)) {
    return *instruction;
  }
  if (pc >= bytes() || pc % instruction_bytes != 0) {
    throw Fault{FaultKind::fetch_outside_code, pc};
  }
  throw Fault{FaultKind::illegal_instruction, instructions_[pc / instruction_bytes].word};
}

}  // namespace wse
