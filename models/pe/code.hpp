#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/isa/descriptor.hpp"
#include "models/isa/instruction.hpp"
#include "models/pe/array_bound.hpp"
#include "models/pe/memory.hpp"

namespace wse {

using Registers = std::array<Word, register_count>;

enum class RegisterId : std::uint8_t {};
enum class DescriptorId : std::uint8_t {};
using RegisterSet = EnumSet<RegisterId, std::uint16_t>;
using DescriptorSet = EnumSet<DescriptorId, std::uint64_t>;

/// An instruction, with what it must wait for.
struct DecodedInstruction : Instruction {
  /// As it lies in memory. If it is illegal, `spec` is null.
  Word word = 0;
  RegisterSet registers_read;
  /// Whether it computes a register from registers in one cycle, so that nothing can go wrong.
  bool is_plain = false;
  DescriptorSet descriptors_used;
  std::vector<ArrayBound> bounds;
  /// Of a `call`.
  std::vector<ArrayPass> passes;

  /// Nothing unless it writes one.
  std::optional<RegisterId> result_register() const {
    constexpr EnumSet<OperandKind> results{OperandKind::result, OperandKind::register_written,
                                           OperandKind::register_updated};
    return results.contains(spec->operands[0]) && !names_descriptor(operands[0])
               ? std::optional(static_cast<RegisterId>(operands[0]))
               : std::nullopt;
  }
  bool is_data_instruction() const {
    return spec->action == Action::compute || spec->action == Action::dot;
  }

  bool operator==(const DecodedInstruction&) const = default;
};

/// The descriptor that a `dload` would read from this memory; nothing if no valid one lies there.
std::optional<Descriptor> descriptor_loaded_by(const Instruction& dload, const Memory& memory);

/// The start of a PE's memory, decoded. A core cannot write to its code, so one decoding serves
/// a whole run and every core with the same program.
class Code {
 public:
  /// An instruction is illegal if it names more than the core has, or than the `colors`.
  Code(const CoreParameters& core, int colors, const Memory& memory, Address code_bytes);

  Address bytes() const { return bytes_; }
  /// Whether a `dload` names a descriptor for control wavelets at the start of the run. No other
  /// program may load one, so that an engine knows beforehand who can send them.
  bool loads_control_sender() const { return loads_control_sender_; }

  /// Null if there is no instruction at `pc`.
  const DecodedInstruction* find(Address pc) const {
    const std::size_t index = pc / instruction_bytes;
    const bool exists =
        pc < bytes_ && pc % instruction_bytes == 0 && instructions_[index].spec != nullptr;
    return exists ? &instructions_[index] : nullptr;
  }
  /// Throws a `Fault` if there is no instruction at `pc`.
  const DecodedInstruction& fetch(Address pc) const;

  /// For an instruction of this code.
  void add_bound(const ArrayBound& bound) {
    instructions_.at(bound.pc / instruction_bytes).bounds.push_back(bound);
  }
  void add_pass(const ArrayPass& pass) {
    instructions_.at(pass.pc / instruction_bytes).passes.push_back(pass);
  }

  const std::vector<DecodedInstruction>& instructions() const { return instructions_; }

  bool operator==(const Code&) const = default;

 private:
  Address bytes_;
  bool loads_control_sender_ = false;
  std::vector<DecodedInstruction> instructions_;
};

}  // namespace wse
