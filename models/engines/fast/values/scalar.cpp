#include "models/engines/fast/values/scalar.hpp"

#include <cstring>

#include "models/isa/element_loops.hpp"
#include "models/isa/table.hpp"

namespace wse::fast {
namespace {

/// Carries out an operation for one PE, given its trace's constants.
using Routine = void (*)(const Op&, Pe&, const Word*);
constexpr std::size_t most_rows = 256;

template <class Stored>
Word load(const void* first, Address offset = 0) {
  Stored value = 0;
  std::memcpy(&value, static_cast<const std::byte*>(first) + offset, sizeof value);
  return value;
}

/// One PE's side of the spaces that operands lie in.
class Operands {
 public:
  Operands(Pe& pe, const Word* constants) : pe_(pe), constants_(constants) {}

  /// A register or a constant.
  Word at_hand(const Operand& operand) const {
    return load<Word>(operand.space == Space::registers ? pe_.registers.data() : constants_,
                      operand.at);
  }
  Word loaded(const Operand& operand, int element) const {
    const std::byte* place = pe_.readable(operand.at + element * operand.stride);
    return operand.bytes == word_bytes ? load<Word>(place) : load<std::uint16_t>(place);
  }
  Word received(const Operand& operand) { return pe_.inputs[operand.queue()].take(); }

  Word read(const Op& op, int index, int element) {
    const Operand& operand = op.operands[index];
    if (operand.space == Space::memory) {
      return loaded(operand, element);
    }
    if (operand.space == Space::received) {
      return operand.queue() < clock_input ? received(operand) : read_clock(op, operand.queue());
    }
    return operand.space == Space::temporary ? pe_.temporary : at_hand(operand);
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
      pe_.temporary = value;
    }
  }

 private:
  Word read_clock(const Op& op, int input) const {
    const Trace& trace = *pe_.trace();
    return clock_reading(clock_half(input),
                         pe_.position.origin() + trace.op_beats[&op - trace.ops.data()].first);
  }

  Pe& pe_;
  const Word* constants_;
};

[[gnu::flatten]] void compute_vector(const Op& op, Pe& pe, const Word* constants) {
  const InstructionSpec& spec = table::rows[op.row];
  const Operand& result = op.operands[0];
  auto* const registers = reinterpret_cast<std::byte*>(pe.registers.data());
  if (result.space == Space::registers && spec.element_bytes[0] < word_bytes) {
    pe.registers[result.index()] = static_cast<std::uint16_t>(pe.registers[result.index()]);
  }
  const Elements<std::byte> results{
      result.space == Space::memory ? pe.writable(result.at) : registers + result.at,
      result.stride};

  // A source that the instruction lacks is never read.
  const auto elements_of = [&](const Operand& source) -> Elements<const std::byte> {
    const std::byte* at_hand = source.space == Space::constants
                                   ? reinterpret_cast<const std::byte*>(constants)
                                   : registers;
    return {source.space == Space::memory ? pe.readable(source.at) : at_hand + source.at,
            source.stride};
  };
  const auto& [unused, a, b, c] = op.operands;
  const SourceElements sources =
      spec.action == Action::dot ? SourceElements{elements_of(b), elements_of(c)}
                                 : SourceElements{elements_of(a), elements_of(b), elements_of(c)};
  compute_elements(op.row, results, sources, op.count);
}

void compute_long_vector(const Op& whole, Pe& pe, const Word* constants) {
  for (Op rest = whole; rest.count > 0;) {
    Op piece = rest;
    piece.count = elements_in_pages(rest);
    compute_vector(piece, pe, constants);
    rest.count -= piece.count;
    for (Operand& operand : rest.operands) {
      operand.at += piece.count * operand.stride;
    }
  }
}

template <std::size_t Row>
[[gnu::flatten, gnu::noinline]] void compute_any(const Op& op, Pe& pe, const Word* constants) {
  constexpr const InstructionSpec& spec = table::rows[Row];
  constexpr int count = source_count(spec);
  Operands operands(pe, constants);
  for (int element = 0; element < op.count; ++element) {
    const Word a = operands.read(op, 1, element);
    const Word b = count > 1 ? operands.read(op, 2, element) : 0;
    const Word c = count > 2 ? operands.read(op, 3, element) : 0;
    operands.write(op.operands[0], element, spec.evaluate(a, b, c));
  }
}

template <std::size_t Row, Form form>
[[gnu::flatten]] void compute_in_form(const Op& op, Pe& pe, const Word* constants) {
  // This leaves the usual way without a call, and so without registers to save.
  if (form == Form::storing && !pe.pages.holds(op.operands[0].at)) [[unlikely]] {
    compute_any<Row>(op, pe, constants);
    return;
  }

  constexpr const InstructionSpec& spec = table::rows[Row];
  constexpr int last = source_count(spec) - 1;
  Operands operands(pe, constants);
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

template <Form form, std::size_t Row>
constexpr Routine routine_of() {
  if constexpr (constexpr Action action = table::rows[Row].action;
                action != Action::compute && action != Action::dot) {
    return nullptr;
  } else if constexpr (form == Form::vector) {
    return compute_vector;
  } else if constexpr (form == Form::long_vector) {
    return compute_long_vector;
  } else if constexpr (form == Form::any) {
    return compute_any<Row>;
  } else {
    return compute_in_form<Row, form>;
  }
}

template <Form form, std::size_t... Rows>
constexpr void enter_routines(Routine* first, std::index_sequence<Rows...> /*all*/) {
  ((first[Rows] = routine_of<form, Rows>()), ...);
}

template <std::size_t... Forms>
constexpr auto all_routines(std::index_sequence<Forms...> /*all*/) {
  std::array<Routine, form_count * most_rows> all{};
  constexpr std::make_index_sequence<std::size(table::rows)> rows;
  (enter_routines<static_cast<Form>(Forms)>(&all[Forms * most_rows], rows), ...);
  return all;
}

/// By form, and within that by row.
constexpr auto routines = all_routines(std::make_index_sequence<form_count>());

}  // namespace

// Inlined into the timing, this loop would have no registers of its own.
[[gnu::noinline]] void compute_ops(Pe& pe, std::span<const Op> ops, const Word* constants) {
  for (const Op& op : ops) {
    routines[number(op.form) * most_rows | op.row](op, pe, constants);
  }
}

}  // namespace wse::fast
