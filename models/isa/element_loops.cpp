// Compiled once for each instruction set of the host, since a fused multiply-add is otherwise a
// call.

#include "models/isa/element_loops.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

#include "models/isa/table.hpp"

// Many of a PE's vectors are too short for a wider one of the host.
#define WSESIM_UNUSED_TARGETS HWY_AVX3
#include "models/support/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/isa/element_loops.cpp"
#include <hwy/foreach_target.h>
// This one must come second.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wse::HWY_NAMESPACE {
namespace {

/// The words of an AVX2 vector. All work in groups is on a multiple of so many elements.
constexpr int group_elements = 8;
/// Operands that are not adjacent words go through a buffer of so many.
constexpr int piece_elements = 64;

using SourceWords = std::array<const std::byte*, max_sources>;

/// An operand that the instruction lacks has no bytes.
template <int bytes>
HWY_INLINE Word element_at(const std::byte* first, std::ptrdiff_t offset) {
  std::conditional_t<bytes == word_bytes, Word, std::uint16_t> value = 0;
  if constexpr (bytes > 0) {
    std::memcpy(&value, first + offset, bytes);
  }
  return value;
}

template <int bytes>
HWY_INLINE Word element_at(Elements<const std::byte> elements, int index) {
  return element_at<bytes>(elements.first, index * elements.stride);
}

/// A NaN stays one through a sum, so it is enough to make it canonical at the end. That keeps the
/// sum in a register of the host.
template <class Source>
[[gnu::flatten]] void add_products(Elements<std::byte> results, const SourceElements& sources,
                                   int count) {
  float sum = format::F32::read(element_at<word_bytes>(results.first, 0));
  for (int index = 0; index < count; ++index) {
    sum = meaning::multiply_add(sum, Source::read(element_at<Source::bytes>(sources[0], index)),
                                Source::read(element_at<Source::bytes>(sources[1], index)));
  }
  const Word result = format::F32::write(sum);
  std::memcpy(results.first, &result, word_bytes);
}

template <std::size_t row>
[[gnu::flatten]] void compute_singly(Elements<std::byte> results, const SourceElements& sources,
                                     int count) {
  constexpr const InstructionSpec& spec = table::rows[row];
  constexpr auto bytes = spec.element_bytes;
  const auto [as, bs, cs] = sources;
#pragma GCC unroll 1
  for (int index = 0; index < count; ++index) {
    const Word result =
        spec.evaluate(element_at<bytes[1]>(as, index), element_at<bytes[2]>(bs, index),
                      element_at<bytes[3]>(cs, index));
    std::memcpy(results.first + index * results.stride, &result, bytes[0]);
  }
}

/// Each element has a word, and no result is the source of another. The compiler turns the loop
/// over a group into vector instructions.
template <std::size_t row>
[[gnu::flatten]] void compute_groups(std::byte* results, const SourceWords& sources, int count) {
  constexpr const InstructionSpec& spec = table::rows[row];
  constexpr int b_bytes = spec.operand_count() > 2 ? word_bytes : 0;
  constexpr int c_bytes = spec.operand_count() > 3 ? word_bytes : 0;
  const auto [as, bs, cs] = sources;
#pragma GCC unroll 1
  for (std::ptrdiff_t first = 0; first < count; first += group_elements) {
#if !HWY_COMPILER_CLANG
#pragma GCC ivdep
#endif
#pragma GCC unroll 1
    for (int lane = 0; lane < group_elements; ++lane) {
      const std::ptrdiff_t at = (first + lane) * word_bytes;
      const Word result = spec.evaluate(element_at<word_bytes>(as, at), element_at<b_bytes>(bs, at),
                                        element_at<c_bytes>(cs, at));
      std::memcpy(results + at, &result, word_bytes);
    }
  }
}

struct Loops {
  void (*singly)(Elements<std::byte>, const SourceElements&, int) = nullptr;
  /// Null for a row or a host that would not gain.
  void (*in_groups)(std::byte*, const SourceWords&, int) = nullptr;
};

template <std::size_t row>
constexpr Loops loops_of() {
  constexpr const InstructionSpec& spec = table::rows[row];
  if constexpr (spec.action == Action::dot) {
    constexpr bool has_words = spec.element_bytes[1] == word_bytes;
    return {add_products<std::conditional_t<has_words, format::F32, format::F16>>};
  } else if constexpr (spec.action != Action::compute) {
    return {};
  } else if constexpr (!HWY_NATIVE_FMA || spec.faults_on_zero_divisor) {
    return {compute_singly<row>};
  } else {
    return {compute_singly<row>, compute_groups<row>};
  }
}

template <std::size_t... rows>
constexpr std::array<Loops, sizeof...(rows)> all_loops(std::index_sequence<rows...> /*all*/) {
  return {loops_of<rows>()...};
}

constexpr auto loops = all_loops(std::make_index_sequence<std::size(table::rows)>());

/// The words of a piece of an operand.
class Buffer {
 public:
  std::byte* words() { return reinterpret_cast<std::byte*>(words_.data()); }

  /// The source is all one value, or its elements are adjacent. Its pieces come in order, and one
  /// value is filled in only for the first.
  const std::byte* words_of(Elements<const std::byte> source, int bytes, int first, int count) {
    if (source.stride == word_bytes) {
      return source.first + first * source.stride;
    }
    if (source.stride == half_bytes) {
      widen(source.first + first * source.stride, count);
    } else if (first == 0) {
      words_.fill(bytes == word_bytes ? element_at<word_bytes>(source, 0)
                                      : element_at<half_bytes>(source, 0));
    }
    return words();
  }

  void narrow_into(std::byte* halves, int count) const {
    for (std::ptrdiff_t first = 0; first < count; first += group_elements) {
      std::array<std::uint16_t, group_elements> group;
      std::copy_n(&words_[first], group_elements, group.begin());
      std::memcpy(halves + first * half_bytes, &group, sizeof group);
    }
  }

 private:
  void widen(const std::byte* halves, int count) {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::CappedTag<Word, group_elements> wide;
    const hn::Rebind<std::uint16_t, decltype(wide)> narrow;
    for (std::ptrdiff_t first = 0; first < count; first += hn::Lanes(wide)) {
      const auto* const place = reinterpret_cast<const std::uint16_t*>(halves) + first;
      hn::Store(hn::PromoteTo(wide, hn::LoadU(narrow, place)), wide, &words_[first]);
    }
  }

  alignas(64) std::array<Word, piece_elements> words_;
};

/// Whether a source suits a `Buffer`, and can be read ahead of the results.
bool can_be_grouped(Elements<const std::byte> source, int bytes, Elements<std::byte> results,
                    int count) {
  if (source.stride != 0 && source.stride != bytes) {
    return false;
  }
  const std::less_equal<> is_not_after;
  return (source.first == results.first && source.stride == results.stride) ||
         is_not_after(results.first + count * results.stride, source.first) ||
         is_not_after(source.first + (count - 1) * source.stride + bytes, results.first);
}

/// The results are adjacent.
[[gnu::noinline]] void compute_many(std::uint8_t row, Elements<std::byte> results,
                                    const SourceElements& sources, int count) {
  const auto source_bytes = std::span(table::rows[row].element_bytes).subspan<1>();
  const int source_count = table::rows[row].operand_count() - 1;
  for (int index = 0; index < source_count; ++index) {
    if (!can_be_grouped(sources[index], source_bytes[index], results, count)) {
      loops[row].singly(results, sources, count);
      return;
    }
  }

  std::array<Buffer, max_sources> source_buffers;
  const int grouped = count / group_elements * group_elements;
  for (int first = 0; first < grouped; first += piece_elements) {
    const int piece = std::min(piece_elements, grouped - first);
    SourceWords words{};
    for (int index = 0; index < source_count; ++index) {
      words[index] =
          source_buffers[index].words_of(sources[index], source_bytes[index], first, piece);
    }
    std::byte* const place = results.first + first * results.stride;
    if (results.stride == word_bytes) {
      loops[row].in_groups(place, words, piece);
    } else {
      Buffer buffer;
      loops[row].in_groups(buffer.words(), words, piece);
      buffer.narrow_into(place, piece);
    }
  }

  if (grouped < count) {
    SourceElements rest = sources;
    for (int index = 0; index < source_count; ++index) {
      rest[index].first += grouped * rest[index].stride;
    }
    results.first += grouped * results.stride;
    loops[row].singly(results, rest, count - grouped);
  }
}

void compute_any(std::uint8_t row, Elements<std::byte> results, const SourceElements& sources,
                 int count) {
  if (count >= group_elements && loops[row].in_groups != nullptr &&
      results.stride == table::rows[row].element_bytes[0]) {
    compute_many(row, results, sources, count);
  } else {
    loops[row].singly(results, sources, count);
  }
}

}  // namespace

auto compute_of_target() {
  return compute_any;
}

}  // namespace wse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wse {

HWY_EXPORT(compute_of_target);

void compute_elements(std::uint8_t row, Elements<std::byte> results, const SourceElements& sources,
                      int count) {
  static const auto compute = HWY_DYNAMIC_DISPATCH(compute_of_target)();
  compute(row, results, sources, count);
}

}  // namespace wse
#endif
