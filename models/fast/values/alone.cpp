#include "models/fast/values/alone.hpp"

#include <cstring>
#include <utility>

#include "models/fast/prefetch.hpp"
#include "models/isa/table.hpp"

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

  /// Of a register, a constant or the temporary.
  Word at_hand(const Operand& operand) const {
    return load<Word>(reinterpret_cast<const std::byte*>(slots_[number(operand.space)]) +
                      operand.at);
  }
  Word loaded(const Operand& operand, int element) const {
    const std::byte* place = pe_.readable(operand.at + element * operand.stride);
    return operand.bytes == word_bytes ? load<Word>(place) : load<std::uint16_t>(place);
  }
  Word received(const Operand& operand) { return pe_.inputs[operand.queue()].take(); }

  Word read(const Op& op, int index, int element) {
    const Operand& operand = op.operands[index];
    if (operand.space < Space::memory) {
      return at_hand(operand);
    }
    if (operand.space == Space::memory) {
      return loaded(operand, element);
    }
    return operand.queue() < clock_input ? received(operand) : read_clock(op, operand.queue());
  }

  void set_register(const Operand& operand, Word value) { pe_.registers[operand.index()] = value; }
  void store(const Operand& operand, int element, Word value) {
    std::byte* place = pe_.writable(operand.at + element * operand.stride);
    pe_.last_stores[pe_.store_count++ % pe_.last_stores.size()] = place;
    operand.bytes == word_bytes ? std::memcpy(place, &value, word_bytes)
                                : std::memcpy(place, &value, word_bytes / 2);
  }
  void send(const Operand& operand, Word value) { pe_.outputs[operand.queue()]->push(value); }

  void write(const Operand& operand, int element, Word value) {
    if (operand.space == Space::registers) {
      set_register(operand, value);
    } else if (operand.space == Space::memory) {
      store(operand, element, value);
    } else if (operand.space == Space::sent) {
      send(operand, value);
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

using Routine = void (*)(const Op&, Operands&);

template <std::size_t Row>
[[gnu::flatten]] void compute_any(const Op& op, Operands& operands) {
  constexpr const InstructionSpec& spec = table::rows[Row];
  constexpr int count = source_count(spec);
  for (int element = 0; element < op.count; ++element) {
    const Word a = operands.read(op, 1, element);
    const Word b = count > 1 ? operands.read(op, 2, element) : 0;
    const Word c = count > 2 ? operands.read(op, 3, element) : 0;
    operands.write(op.operands[0], element, spec.evaluate(a, b, c));
  }
}

template <std::size_t Row, Form form>
[[gnu::flatten]] void compute_in_form(const Op& op, Operands& operands) {
  constexpr const InstructionSpec& spec = table::rows[Row];
  constexpr int last = source_count(spec) - 1;
  std::array<Word, max_operands - 1> sources{};
  for (int index = 0; index < last; ++index) {
    sources[index] = operands.at_hand(op.operands[1 + index]);
  }
  if constexpr (form == Form::receiving) {
    sources[last] = operands.received(op.operands[1 + last]);
  } else if constexpr (form == Form::loading) {
    sources[last] = operands.loaded(op.operands[1 + last], 0);
  } else {
    sources[last] = operands.at_hand(op.operands[1 + last]);
  }

  const Word result = spec.evaluate(sources[0], sources[1], sources[2]);
  if constexpr (form == Form::sending) {
    operands.send(op.operands[0], result);
  } else if constexpr (form == Form::storing) {
    operands.store(op.operands[0], 0, result);
  } else {
    operands.set_register(op.operands[0], result);
  }
}

template <std::size_t Row>
constexpr EnumArray<Form, Routine, form_count> routines_of() {
  if constexpr (table::rows[Row].action == Action::compute ||
                table::rows[Row].action == Action::dot) {
    return {{compute_any<Row>, compute_in_form<Row, Form::plain>,
             compute_in_form<Row, Form::receiving>, compute_in_form<Row, Form::loading>,
             compute_in_form<Row, Form::sending>, compute_in_form<Row, Form::storing>}};
  } else {
    return {};
  }
}

template <std::size_t... Rows>
constexpr auto routines_of(std::index_sequence<Rows...> /*all*/) {
  return std::array{routines_of<Rows>()...};
}

constexpr auto routines = routines_of(std::make_index_sequence<std::size(table::rows)>());

}  // namespace

void compute_alone(Pe& pe, std::int32_t end_op) {
  if (end_op <= pe.next_op) {
    return;
  }
  Operands operands(pe);
  for (const Op& op : std::span(pe.segment->ops).first(end_op).subspan(pe.next_op)) {
    routines[op.row][op.form](op, operands);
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
