// Compiled once for each instruction set of the host, since a fused multiply-add is otherwise a
// call.

#include "models/isa/element_loops.hpp"

#include <cstring>
#include <utility>

#include "models/isa/table.hpp"
#include "models/support/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/isa/element_loops.cpp"
#include <hwy/foreach_target.h>
// This one must come second.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wse::HWY_NAMESPACE {
namespace {

/// An operand that the instruction lacks has no bytes.
template <int bytes, class Byte>
HWY_INLINE Word element_at(Elements<Byte> elements, int index) {
  Word value = 0;
  if constexpr (bytes > 0) {
    std::memcpy(&value, elements.first + index * elements.stride, bytes);
  }
  return value;
}

template <std::size_t row>
[[gnu::flatten]] void compute_row(Elements<std::byte> results, const SourceElements& sources,
                                  int count) {
  constexpr const InstructionSpec& spec = table::rows[row];
  constexpr auto bytes = spec.element_bytes;
  const auto [as, bs, cs] = sources;
  if constexpr (spec.action == Action::dot) {
    Word sum = element_at<word_bytes>(results, 0);
    for (int index = 0; index < count; ++index) {
      sum = spec.evaluate(sum, element_at<bytes[1]>(as, index), element_at<bytes[2]>(bs, index));
    }
    std::memcpy(results.first, &sum, word_bytes);
  } else {
#pragma GCC unroll 1
    for (int index = 0; index < count; ++index) {
      const Word result =
          spec.evaluate(element_at<bytes[1]>(as, index), element_at<bytes[2]>(bs, index),
                        element_at<bytes[3]>(cs, index));
      std::memcpy(results.first + index * results.stride, &result, bytes[0]);
    }
  }
}

using Loop = void (*)(Elements<std::byte>, const SourceElements&, int);

template <std::size_t row>
constexpr Loop loop_of() {
  if constexpr (constexpr Action action = table::rows[row].action;
                action == Action::compute || action == Action::dot) {
    return compute_row<row>;
  } else {
    return nullptr;
  }
}

template <std::size_t... rows>
constexpr std::array<Loop, sizeof...(rows)> loops_of(std::index_sequence<rows...> /*all*/) {
  return {loop_of<rows>()...};
}

constexpr auto loops = loops_of(std::make_index_sequence<std::size(table::rows)>());

}  // namespace

const Loop* loops_of_target() {
  return loops.data();
}

}  // namespace wse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wse {

HWY_EXPORT(loops_of_target);

void compute_elements(std::uint8_t row, Elements<std::byte> results, const SourceElements& sources,
                      int count) {
  static const auto* const loops = HWY_DYNAMIC_DISPATCH(loops_of_target)();
  loops[row](results, sources, count);
}

}  // namespace wse
#endif
