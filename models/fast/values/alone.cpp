#include "models/fast/values/alone.hpp"

#include <cstring>

namespace wse::fast {
namespace {

/// One PE's side of the spaces that operands lie in.
class Operands {
 public:
  Operands(Pe& pe, const Segment& segment) : pe_(pe), constants_(segment.constants.data()) {}

  [[gnu::always_inline]] Word read(const Operand& operand, int element) {
    if (operand.space == Space::temporary) {
      return temporary_;
    }
    if (operand.space == Space::registers) {
      return pe_.registers[operand.index()];
    }
    if (operand.space == Space::constants) {
      return constants_[operand.index()];
    }
    if (operand.space == Space::memory) {
      return pe_.memory.load(operand.at + element * operand.stride, operand.bytes);
    }
    return pe_.inputs[operand.queue()].take();
  }

  [[gnu::always_inline]] void write(const Operand& operand, int element, Word value) {
    if (operand.space == Space::registers) {
      pe_.registers[operand.index()] = value;
    } else if (operand.space == Space::memory) {
      std::byte* place = pe_.writable(operand.at + element * operand.stride);
      operand.bytes == word_bytes ? std::memcpy(place, &value, word_bytes)
                                  : std::memcpy(place, &value, word_bytes / 2);
    } else if (operand.space == Space::sent) {
      pe_.outputs[operand.queue()]->push(value);
    } else {
      temporary_ = value;
    }
  }

 private:
  Pe& pe_;
  const Word* constants_;
  Word temporary_ = 0;
};

}  // namespace

void compute_alone(Pe& pe, const Segment& segment, std::int32_t end_op) {
  static const InstructionSpec* const rows = instruction_table().data();
  Operands operands(pe, segment);
  for (const Op& op : std::span(segment.ops).first(end_op).subspan(pe.next_op)) {
    const Evaluate evaluate = rows[op.row].evaluate;
    for (int element = 0; element < op.count; ++element) {
      const Word a = operands.read(op.operands[1], element);
      const Word b = operands.read(op.operands[2], element);
      const Word c = operands.read(op.operands[3], element);
      operands.write(op.operands[0], element, evaluate(a, b, c));
    }
  }
  pe.next_op = end_op;
}

}  // namespace wse::fast
