#include "toolchain/backend/code.hpp"

#include <algorithm>
#include <cmath>

#include "toolchain/backend/rows.hpp"

namespace wse::compiler {

bool Line::is_move() const {
  return (spec == rows::mov || spec == rows::mov16) && !is_intrinsic;
}

bool Line::is_control() const {
  return spec == nullptr || (flow() != Flow::straight && flow() != Flow::barrier);
}

bool Line::is_reduction() const {
  return is(Action::compute) && length > 1 && operands[0].is_reg();
}

bool Line::reads(std::size_t operand) const {
  return !writes(operand) || spec->operands[operand] == OperandKind::register_updated;
}

bool Line::writes(std::size_t operand) const {
  if (spec == nullptr || operand >= max_operands) {
    return false;
  }
  const OperandKind kind = spec->operands[operand];
  const bool is_stored_to = operands[operand].kind == Operand::Kind::address &&
                            (is(Action::store) || is(Action::store_indexed));
  return kind == OperandKind::result || kind == OperandKind::register_written ||
         kind == OperandKind::register_updated || is_stored_to;
}

bool Line::accesses(std::size_t operand) const {
  const Operand::Kind kind = operands[operand].kind;
  return kind == Operand::Kind::stream ||
         (kind == Operand::Kind::address && !is(Action::load_immediate));
}

std::vector<int> Line::registers_read() const {
  std::vector<int> registers;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].is_temporary() && reads(i)) {
      registers.push_back(operands[i].value);
    } else if (operands[i].base != none) {
      registers.push_back(operands[i].base);
    }
  }
  return registers;
}

int Line::register_written() const {
  return !operands.empty() && operands[0].is_temporary() && writes(0) ? operands[0].value : none;
}

Line make_line(const InstructionSpec* spec, std::vector<Operand> operands, const Line& beside) {
  return {.spec = spec,
          .operands = std::move(operands),
          .origin = beside.origin,
          .loop = beside.loop,
          .stage = beside.stage,
          .copy = beside.copy,
          .tags = {.iteration = beside.tags.iteration}};
}

Line make_label(int label, const Line& beside) {
  return {nullptr, {Operand::label(label)}, beside.origin, beside.loop};
}

Operand Code::machine_register(int number) {
  for (const auto& [id, color] : precolored) {
    if (color == number) {
      return Operand::reg(id);
    }
  }
  const int id = new_register();
  precolored[id] = number;
  return Operand::reg(id);
}

int Code::add(Stream stream) {
  streams.push_back(std::move(stream));
  return static_cast<int>(streams.size()) - 1;
}

double Code::weight_of(const Line& line) const {
  constexpr double rounds_of_a_loop = 10;
  return std::pow(rounds_of_a_loop, depth_of(line.loop));
}

bool Code::uses_fabric(const Line& line, Walk::Kind direction) const {
  return std::ranges::any_of(line.operands, [&](const Operand& operand) {
    return operand.kind == Operand::Kind::stream && streams[operand.stream].walk.kind == direction;
  });
}

bool Code::uses_fabric(const Line& line) const {
  return uses_fabric(line, Walk::Kind::receive) || uses_fabric(line, Walk::Kind::send);
}

}  // namespace wse::compiler
