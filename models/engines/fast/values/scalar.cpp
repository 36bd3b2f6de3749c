// Compiled again for hosts with a fused multiply-add, which is otherwise a call.

#include "models/engines/fast/values/scalar.hpp"

#include <algorithm>
#include <cstring>

#include "models/isa/element_loops.hpp"
#include "models/isa/table.hpp"

// Wider vectors are of no use to one PE.
#define WSESIM_UNUSED_TARGETS HWY_AVX3
#include "models/support/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/engines/fast/values/scalar.cpp"
#include <hwy/foreach_target.h>
// This one must come second.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wse::fast::HWY_NAMESPACE {
namespace {

struct Frame;
/// Carries out an operation for one PE, and ends by calling the routine of the next. The host
/// guesses those many jumps better than one call in a loop.
using Routine = void (*)(const Op* op, Frame&);
constexpr std::size_t most_rows = 256;
static_assert(offsetof(Op, row) == 0 && offsetof(Op, form) == 1);
/// A compiler that does not optimise makes the calls nest.
constexpr std::ptrdiff_t longest_chain = 64;

/// All that the routines need. With more arguments they would spend time on moving them about.
struct Frame {
  /// Where the spaces before memory start.
  EnumArray<Space, const std::byte*, number(Space::memory)> at_hand;
  /// By form, and within that by row.
  const Routine* routines = nullptr;
  Pe& pe;
  const Op* end = nullptr;
  Word temporary = 0;
};

[[gnu::always_inline]] inline void go_on_with(const Op* op, Frame& frame) {
  if (op != frame.end) [[likely]] {
    // The row and the form, in one load.
    std::uint16_t index = 0;
    std::memcpy(&index, op, sizeof index);
    frame.routines[index](op, frame);
  }
}

template <int bytes>
Word load(const std::byte* place) {
  Word value = 0;
  std::memcpy(&value, place, bytes);
  return value;
}

/// One PE's side of the spaces that operands lie in.
class Operands {
 public:
  explicit Operands(Frame& frame) : pe_(frame.pe), frame_(frame) {}

  Word at_hand(const Operand& operand) const {
    return load<word_bytes>(frame_.at_hand[operand.space] + operand.at);
  }
  template <int bytes>
  Word loaded(Address address) const {
    return load<bytes>(pe_.readable(address));
  }
  Word received(const Operand& operand) { return pe_.inputs[operand.queue()].take(); }

  template <int bytes>
  Word read(const Op& op, int index, int element) {
    const Operand& operand = op.operands[index];
    if (operand.space == Space::memory) {
      return loaded<bytes>(operand.at + element * operand.stride);
    }
    if (operand.space == Space::received) {
      return operand.queue() < clock_input ? received(operand) : read_clock(op, operand.queue());
    }
    return at_hand(operand);
  }

  std::byte* register_of(const Operand& operand) const {
    return reinterpret_cast<std::byte*>(pe_.registers.data()) + operand.at;
  }
  void set_register(const Operand& operand, Word value) const {
    std::memcpy(register_of(operand), &value, word_bytes);
  }
  template <int bytes>
  void store(Address address, Word value) {
    std::memcpy(pe_.writable(address), &value, bytes);
    pe_.last_stores[pe_.store_count++ % pe_.last_stores.size()] = address / word_bytes;
  }
  void send(const Operand& operand, Word value) { pe_.outputs[operand.queue()]->push(value); }

  template <int bytes>
  void write(const Operand& operand, int element, Word value) {
    if (operand.space == Space::registers) {
      set_register(operand, value);
    } else if (operand.space == Space::memory) {
      store<bytes>(operand.at + element * operand.stride, value);
    } else if (operand.space == Space::sent) {
      send(operand, value);
    } else {
      frame_.temporary = value;
    }
  }

 private:
  Word read_clock(const Op& op, int input) const {
    const Trace& trace = *pe_.trace();
    return clock_reading(clock_half(input),
                         pe_.position.origin() + trace.op_beats[&op - trace.ops.data()].first);
  }

  Pe& pe_;
  Frame& frame_;
};

/// The size of a source's elements. A dot product's first is its sum so far.
constexpr int source_bytes(const InstructionSpec& spec, int source) {
  return spec.element_bytes[spec.action == Action::dot ? source : source + 1];
}

[[gnu::flatten]] void compute_within_pages(const Op& op, Frame& frame) {
  Pe& pe = frame.pe;
  const InstructionSpec& spec = table::rows[op.row];
  const Operand& result = op.operands[0];
  if (result.space == Space::registers && spec.element_bytes[0] < word_bytes) {
    pe.registers[result.index()] = static_cast<std::uint16_t>(pe.registers[result.index()]);
  }
  const Elements<std::byte> results{
      result.space == Space::memory ? pe.writable(result.at) : Operands(frame).register_of(result),
      result.stride};

  // A source that the instruction lacks is never read.
  const auto elements_of = [&](const Operand& source) -> Elements<const std::byte> {
    return {source.space == Space::memory ? pe.readable(source.at)
                                          : frame.at_hand[source.space] + source.at,
            source.stride};
  };
  const auto& [unused, a, b, c] = op.operands;
  const SourceElements sources =
      spec.action == Action::dot ? SourceElements{elements_of(b), elements_of(c)}
                                 : SourceElements{elements_of(a), elements_of(b), elements_of(c)};
  compute_elements(op.row, results, sources, op.count);
}

void compute_across_pages(Op rest, Frame& frame) {
  while (rest.count > 0) {
    Op piece = rest;
    piece.count = elements_in_pages(rest);
    compute_within_pages(piece, frame);
    rest.count -= piece.count;
    for (Operand& operand : rest.operands) {
      operand.at += piece.count * operand.stride;
    }
  }
}

template <Form form>
void compute_vector(const Op* op, Frame& frame) {
  form == Form::vector ? compute_within_pages(*op, frame) : compute_across_pages(*op, frame);
  go_on_with(op + 1, frame);
}

template <std::size_t Row>
[[gnu::flatten, gnu::noinline]] void compute_any(const Op* op, Frame& frame) {
  constexpr const InstructionSpec& spec = table::rows[Row];
  constexpr int count = source_count(spec);
  Operands operands(frame);
  for (int element = 0; element < op->count; ++element) {
    std::array<Word, max_sources> sources{operands.read<source_bytes(spec, 0)>(*op, 1, element)};
    if constexpr (count > 1) {
      sources[1] = operands.read<source_bytes(spec, 1)>(*op, 2, element);
    }
    if constexpr (count > 2) {
      sources[2] = operands.read<source_bytes(spec, 2)>(*op, 3, element);
    }
    operands.write<spec.element_bytes[0]>(op->operands[0], element,
                                          spec.evaluate(sources[0], sources[1], sources[2]));
  }
  go_on_with(op + 1, frame);
}

/// As `compute_any`, for whichever row the operation has.
void compute_any_row(const Op* op, Frame& frame) {
  const InstructionSpec& spec = table::rows[op->row];
  const int count = source_count(spec);
  Operands operands(frame);
  for (int element = 0; element < op->count; ++element) {
    std::array<Word, max_sources> sources{};
    for (int index = 0; index < count; ++index) {
      sources[index] = source_bytes(spec, index) == word_bytes
                           ? operands.read<word_bytes>(*op, 1 + index, element)
                           : operands.read<half_bytes>(*op, 1 + index, element);
    }
    const Word result = spec.evaluate(sources[0], sources[1], sources[2]);
    spec.element_bytes[0] == word_bytes
        ? operands.write<word_bytes>(op->operands[0], element, result)
        : operands.write<half_bytes>(op->operands[0], element, result);
  }
  go_on_with(op + 1, frame);
}

template <std::size_t Row, Form form>
[[gnu::flatten]] void compute_in_form(const Op* op, Frame& frame) {
  // This leaves the usual way without a call, and so without registers to save.
  if (form == Form::storing && !frame.pe.pages.holds(op->operands[0].at)) [[unlikely]] {
    compute_any<Row>(op, frame);
    return;
  }

  constexpr const InstructionSpec& spec = table::rows[Row];
  constexpr int last = source_count(spec) - 1;
  Operands operands(frame);
  std::array<Word, max_sources> sources{};
  for (int index = 0; index < last; ++index) {
    sources[index] = operands.at_hand(op->operands[1 + index]);
  }
  if constexpr (form == Form::receiving) {
    sources[last] = operands.received(op->operands[1 + last]);
  } else if constexpr (form == Form::loading) {
    sources[last] = operands.loaded<source_bytes(spec, last)>(op->operands[1 + last].at);
  } else {
    sources[last] = operands.at_hand(op->operands[1 + last]);
  }

  const Word result = spec.evaluate(sources[0], sources[1], sources[2]);
  if constexpr (form == Form::sending) {
    operands.send(op->operands[0], result);
  } else if constexpr (form == Form::storing) {
    operands.store<spec.element_bytes[0]>(op->operands[0].at, result);
  } else {
    operands.set_register(op->operands[0], result);
  }
  go_on_with(op + 1, frame);
}

/// Routines take much room, and most with FP16, of which only the sums and products are common. Few
/// hosts lack a fused multiply-add.
constexpr bool has_own_routines(const InstructionSpec& spec) {
  const bool has_fp16 =
      spec.latency != Latency::integer && std::ranges::count(spec.element_bytes, half_bytes) > 0;
  return HWY_NATIVE_FMA != 0 && (!has_fp16 || spec.unit == Unit::arithmetic16);
}

template <Form form, std::size_t Row>
constexpr Routine routine_of() {
  if constexpr (constexpr Action action = table::rows[Row].action;
                action != Action::compute && action != Action::dot) {
    return nullptr;
  } else if constexpr (form == Form::vector || form == Form::long_vector) {
    return compute_vector<form>;
  } else if constexpr (!has_own_routines(table::rows[Row])) {
    return compute_any_row;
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

[[gnu::noinline]] void compute_in_pieces(const Op* first, const Op* end, Frame& frame) {
  for (; first != end; first = frame.end) {
    frame.end = first + std::min(end - first, longest_chain);
    go_on_with(first, frame);
  }
}

constexpr auto routines = all_routines(std::make_index_sequence<form_count>());

}  // namespace

void compute_chains(Pe& pe, const Op* first, const Op* end, const Word* constants) {
  Frame frame{.routines = routines.data(), .pe = pe, .end = end};
  frame.at_hand[Space::temporary] = reinterpret_cast<const std::byte*>(&frame.temporary);
  frame.at_hand[Space::registers] = reinterpret_cast<const std::byte*>(pe.registers.data());
  frame.at_hand[Space::constants] = reinterpret_cast<const std::byte*>(constants);
  end - first > longest_chain ? compute_in_pieces(first, end, frame) : go_on_with(first, frame);
}

ComputeOps compute_ops_of_target() {
  return compute_chains;
}

}  // namespace wse::fast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wse::fast {

HWY_EXPORT(compute_ops_of_target);

const ComputeOps compute_ops = HWY_DYNAMIC_DISPATCH(compute_ops_of_target)();

}  // namespace wse::fast
#endif
