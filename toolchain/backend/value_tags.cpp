#include "toolchain/backend/value_tags.hpp"

#include "toolchain/backend/liveness.hpp"

namespace wse::compiler {
namespace {

void tag_operands(Code& code) {
  std::vector<int> writes(code.registers);
  for (const Line& line : code.lines) {
    if (line.register_written() != none) {
      ++writes[line.register_written()];
    }
  }
  for (Line& line : code.lines) {
    for (std::size_t i = 0; i < line.operands.size(); ++i) {
      const Operand& operand = line.operands[i];
      const auto node = operand.is_reg() ? code.nodes.find(operand.value) : code.nodes.end();
      // A loop's counter has two writes, and each is for a round that has not begun.
      if (node != code.nodes.end() && (line.reads(i) || writes[operand.value] == 1)) {
        line.tags.operands.push_back({i, value_of(node->second)});
      }
    }
  }
}

void note_order(Code& code) {
  int index = 0;
  for (Line& line : code.lines) {
    line.tags.selected = {index++, code.depth_of(line.loop) + (line.vector_loop != none ? 1 : 0)};
  }
}

}  // namespace

void drop_dead_holders(Code& code) {
  const std::vector<VirtualRegisters> live = find_live_at_labels(code);
  for (Line& line : code.lines) {
    if (line.spec == nullptr) {
      std::erase_if(line.tags.afterwards, [&](const Tags::Holder& holder) {
        return !live[line.operands[0].value].contains(holder.place.value);
      });
    }
  }
}

void tag_values(Code& code) {
  tag_operands(code);
  drop_dead_holders(code);
  note_order(code);
}

}  // namespace wse::compiler
