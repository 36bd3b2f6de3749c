#pragma once

#include <array>
#include <cstdint>

#include "models/isa/instruction.hpp"
#include "models/pe/memory.hpp"

namespace wse::fast {

/// Readings of the clock's two halves reach a trace as wavelets do, through inputs of their own.
inline constexpr int clock_input = max_queues;
inline constexpr int input_count = clock_input + 2;

constexpr Action clock_half(int input) {
  return input == clock_input ? Action::read_clock : Action::read_clock_upper;
}

/// The most wavelets that one trace passes through one queue.
inline constexpr int max_transfers = 512;
inline constexpr int max_constants = 256;

/// Where an operand lies.
enum class Space : std::uint8_t { temporary, registers, constants, memory, received, sent };
inline constexpr std::size_t space_count = number(Space::sent) + 1;

struct Operand {
  /// In bytes from the start of its space.
  Address at = 0;
  /// From element to element.
  std::int16_t stride = 0;
  Space space{};
  /// In memory, it is at least what the operation's row has for it.
  std::uint8_t bytes = word_bytes;

  /// The `index`th word of a space.
  static constexpr Operand word(Space space, int index) {
    return {.at = static_cast<Address>(index * word_bytes), .space = space};
  }
  /// The `index`th wavelet that a trace passes through a queue.
  static constexpr Operand transfer(Space space, int queue, int index) {
    return word(space, queue * max_transfers + index);
  }

  constexpr int index() const { return static_cast<int>(at / word_bytes); }
  constexpr int queue() const { return index() / max_transfers; }
};

/// The commonest kinds of operation, for which one PE on its own has shorter code. They have one
/// element, and but for what is named here the result is a register and each source is a
/// register or a constant.
enum class Form : std::uint8_t {
  any,
  plain,
  receiving,  ///< the last source is a wavelet
  loading,    ///< the last source is in memory
  sending,
  storing,
  vector,  ///< but this has many elements, in registers, constants and one page for each operand
  long_vector,  ///< and this one crosses pages
};
inline constexpr std::size_t form_count = number(Form::long_vector) + 1;

/// An instruction's meaning, applied to `count` elements one after another.
struct Op {
  /// The instruction's row in the table.
  std::uint8_t row = 0;
  Form form = Form::any;
  /// Whether any operand is a 16-bit element in memory.
  bool has_halves = false;
  /// Whether it makes a foreseen register, from such registers and constants. Its form is plain.
  bool is_foreseen = false;
  std::uint16_t count = 1;
  /// The result comes first.
  std::array<Operand, max_operands> operands{};
};

/// How many of an operation's elements come before any of its operands leaves its page.
inline int elements_in_pages(const Op& op) {
  int count = op.count;
  for (const Operand& operand : op.operands) {
    if (operand.space == Space::memory) {
      count = elements_in_page(operand.at, operand.stride, count);
    }
  }
  return count;
}

/// Whether no element reads what an earlier one has written to memory.
bool has_independent_elements(const Op& op);

/// How many sources the operations of a row have. A dot product's first is its sum so far.
constexpr int source_count(const InstructionSpec& spec) {
  return spec.action == Action::dot ? spec.operand_count() : spec.operand_count() - 1;
}

/// In units of one FP32 element. The host has a single vector instruction for 32-bit moves, sums
/// and products. The other operations may take many.
inline std::int64_t host_cost_of_element(std::uint8_t row, bool has_halves) {
  constexpr EnumSet<Unit> quick_units{Unit::move32, Unit::add32, Unit::multiply32};
  constexpr std::int64_t slow_element = 16;
  return quick_units.contains(instruction_table()[row].unit) && !has_halves ? 1 : slow_element;
}

}  // namespace wse::fast
