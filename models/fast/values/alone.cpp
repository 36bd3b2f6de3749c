#include "models/fast/values/alone.hpp"

#include <cstring>

#include "models/fast/prefetch.hpp"

namespace wse::fast {
namespace {

constexpr std::size_t cache_line_bytes = 64;

template <class Stored>
Word load(const std::byte* place) {
  Stored value = 0;
  std::memcpy(&value, place, sizeof value);
  return value;
}

/// One PE's side of the spaces that operands lie in.
class Operands {
 public:
  explicit Operands(Pe& pe)
      : pe_(pe), slots_{&temporary_, pe.registers.data(), pe.segment->constants.data()} {}

  [[gnu::always_inline]] Word read(const Op& op, int index, int element) {
    const Operand& operand = op.operands[index];
    if (operand.space < Space::memory) {
      return slots_[number(operand.space)][operand.index()];
    }
    if (operand.space == Space::memory) {
      const std::byte* place = pe_.readable(operand.at + element * operand.stride);
      return operand.bytes == word_bytes ? load<Word>(place) : load<std::uint16_t>(place);
    }
    return operand.queue() < clock_input ? pe_.inputs[operand.queue()].take()
                                         : read_clock(op, operand.queue());
  }

  [[gnu::always_inline]] void write(const Operand& operand, int element, Word value) {
    if (operand.space == Space::registers) {
      pe_.registers[operand.index()] = value;
    } else if (operand.space == Space::memory) {
      std::byte* place = pe_.writable(operand.at + element * operand.stride);
      operand.bytes == word_bytes ? std::memcpy(place, &value, word_bytes)
                                  : std::memcpy(place, &value, word_bytes / 2);
      pe_.last_stores[pe_.store_count++ % pe_.last_stores.size()] = place;
    } else if (operand.space == Space::sent) {
      pe_.outputs[operand.queue()]->push(value);
    } else {
      temporary_ = value;
    }
  }

 private:
  Word read_clock(const Op& op, int input) const {
    const Segment& segment = *pe_.segment;
    return clock_reading(clock_half(input),
                         pe_.origin + segment.op_beats[&op - segment.ops.data()].first);
  }

  Pe& pe_;
  Word temporary_ = 0;
  std::array<const Word*, number(Space::memory)> slots_;
};

}  // namespace

void compute_alone(Pe& pe, std::int32_t end_op) {
  static const InstructionSpec* const rows = instruction_table().data();
  if (end_op <= pe.next_op) {
    return;
  }
  Operands operands(pe);
  for (const Op& op : std::span(pe.segment->ops).first(end_op).subspan(pe.next_op)) {
    const Evaluate evaluate = rows[op.row].evaluate;
    const auto compute = [&](int element) __attribute__((always_inline)) {
      const Word a = operands.read(op, 1, element);
      const Word b = operands.read(op, 2, element);
      const Word c = operands.read(op, 3, element);
      operands.write(op.operands[0], element, evaluate(a, b, c));
    };
    compute(0);
    for (int element = 1; element < op.count; ++element) {
      compute(element);
    }
  }
  pe.next_op = end_op;
}

void prefetch_state(const Pe& pe) {
  const auto* const last = reinterpret_cast<const std::byte*>(pe.outputs.data());
  for (const auto* line = reinterpret_cast<const std::byte*>(&pe); line <= last;
       line += cache_line_bytes) {
    prefetch(line);
  }
}

void prefetch_places(const Pe& pe) {
  for (const std::byte* place : pe.last_stores) {
    prefetch(place);
  }
  prefetch(pe.outputs.front());
  for (const Reader& reader : std::span(pe.inputs).first(max_queues)) {
    prefetch(reader.stream);
  }
}

void prefetch_payloads(const Pe& pe) {
  for (const Reader& reader : std::span(pe.inputs).first(max_queues)) {
    if (reader.stream != nullptr) {
      prefetch(reader.stream->piece(reader.position, 1).data());
    }
  }
}

}  // namespace wse::fast
