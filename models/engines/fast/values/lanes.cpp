// The loops over lanes have a fixed length and call the instruction table's own meanings, and the
// compiler turns them into each instruction set's vector instructions. Only the dot product is
// written out again.

#include "models/engines/fast/values/lanes.hpp"

#include <algorithm>
#include <utility>

#include "models/isa/table.hpp"
#include "models/support/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/engines/fast/values/lanes.cpp"
#include <hwy/foreach_target.h>
// This one must come second.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wse::fast::HWY_NAMESPACE {
namespace {

using Kernel = void (*)(const Op&, const Spaces&);

/// The cells of one operand's elements.
class Cursor {
 public:
  HWY_INLINE Cursor(const Operand& operand, const Spaces& spaces)
      : cell_(spaces[operand.space] + operand.index()), stride_(operand.stride / word_bytes) {}

  HWY_INLINE Cell& next() { return *std::exchange(cell_, cell_ + stride_); }

 private:
  Cell* cell_;
  std::ptrdiff_t stride_;
};

template <std::size_t Row>
HWY_FLATTEN void compute(const Op& op, const Spaces& spaces) {
  constexpr Evaluate evaluate = table::rows[Row].evaluate;
  Cursor results(op.operands[0], spaces);
  Cursor as(op.operands[1], spaces);
  Cursor bs(op.operands[2], spaces);
  Cursor cs(op.operands[3], spaces);
  int left = op.count;
  do {
    Cell& result = results.next();
    const Cell& a = as.next();
    const Cell& b = bs.next();
    const Cell& c = cs.next();
    // Cells are the same or apart, so no lane depends on another.
#if !HWY_COMPILER_CLANG
#pragma GCC ivdep
#endif
#pragma GCC unroll 1
    for (int lane = 0; lane < max_lanes; ++lane) {
      result[lane] = evaluate(a[lane], b[lane], c[lane]);
    }
  } while (--left > 0);
}

/// A NaN stays one through a sum, so it is enough to make it canonical at the end. That keeps the
/// sums in the host's registers.
template <std::size_t Row>
HWY_FLATTEN void dot(const Op& op, const Spaces& spaces) {
  namespace hn = hwy::HWY_NAMESPACE;
  if (op.operands[2].space != Space::memory || op.operands[3].space != Space::memory ||
      !HWY_NATIVE_FMA) {
    compute<Row>(op, spaces);
    return;
  }
  const hn::CappedTag<float, max_lanes> floats;
  const hn::RebindToUnsigned<decltype(floats)> words;
  const auto nan = hn::Set(words, format::F32::canonical_nan);
  Cell& result = Cursor(op.operands[0], spaces).next();
  for (std::size_t lane = 0; lane < max_lanes; lane += hn::Lanes(floats)) {
    const auto load = [&](const Cell& cell)
                          HWY_ATTR { return hn::BitCast(floats, hn::Load(words, &cell[lane])); };
    Cursor as(op.operands[2], spaces);
    Cursor bs(op.operands[3], spaces);
    auto sum = load(result);
    for (int element = 0; element < op.count; ++element) {
      sum = hn::MulAdd(load(as.next()), load(bs.next()), sum);
    }
    const auto is_nan = hn::RebindMask(words, hn::IsNaN(sum));
    hn::Store(hn::IfThenElse(is_nan, nan, hn::BitCast(words, sum)), words, &result[lane]);
  }
}

template <std::size_t Row>
constexpr Kernel kernel_of() {
  constexpr const InstructionSpec& spec = table::rows[Row];
  if constexpr (spec.action == Action::dot && spec.element_bytes[1] == word_bytes) {
    return &dot<Row>;
  } else if constexpr (spec.action == Action::compute || spec.action == Action::dot) {
    return &compute<Row>;
  } else {
    return nullptr;
  }
}

template <std::size_t... Rows>
constexpr std::array<Kernel, sizeof...(Rows)> kernels_of(std::index_sequence<Rows...> /*all*/) {
  return {kernel_of<Rows>()...};
}

constexpr auto kernels = kernels_of(std::make_index_sequence<std::size(table::rows)>());

constexpr Word half_mask = 0xffff;

/// Where a 16-bit element lies in its word.
HWY_INLINE int shift_of_half(Address address) {
  return static_cast<int>(address % word_bytes * 8);
}

HWY_INLINE void take_halves(const Operand& operand, const Cell* memory, std::span<Cell> spares) {
  for (Address address = operand.at; Cell & spare : spares) {
    const Cell words = memory[address / word_bytes];
    const int shift = shift_of_half(address);
    for (int lane = 0; lane < max_lanes; ++lane) {
      spare[lane] = words[lane] >> shift & half_mask;
    }
    address += operand.stride;
  }
}

HWY_INLINE void put_halves(const Operand& operand, Cell* memory, std::span<const Cell> spares) {
  for (Address address = operand.at; const Cell& spare : spares) {
    const Cell halves = spare;
    Cell& words = memory[address / word_bytes];
    const int shift = shift_of_half(address);
    for (int lane = 0; lane < max_lanes; ++lane) {
      words[lane] = (words[lane] & ~(half_mask << shift)) | (halves[lane] & half_mask) << shift;
    }
    address += operand.stride;
  }
}

/// Its 16-bit operands are taken out of their words and put back, a piece at a time.
HWY_NOINLINE void compute_with_halves(const Op& op, const Spaces& spaces) {
  const int longest = op.count > 1 && has_independent_elements(op) ? halves_at_once : 1;
  const auto first_spare = [](int index) { return 1 + index * halves_at_once; };
  Op piece = op;
  for (int first = 0; first < op.count; first += piece.count) {
    piece.count = std::min(longest, op.count - first);
    const auto spares = [&](int index) {
      return std::span(spaces[Space::temporary] + first_spare(index), piece.count);
    };
    const auto rest_of = [&](Operand operand) {
      operand.at += first * operand.stride;
      return operand;
    };

    for (int index = 0; index < max_operands; ++index) {
      const Operand operand = rest_of(op.operands[index]);
      if (operand.bytes == word_bytes) {
        piece.operands[index] = operand;
        continue;
      }
      piece.operands[index] = Operand::word(Space::temporary, first_spare(index));
      piece.operands[index].stride = word_bytes;
      if (index > 0) {
        take_halves(operand, spaces[Space::memory], spares(index));
      }
    }
    kernels[op.row](piece, spaces);
    if (op.operands[0].bytes != word_bytes) {
      put_halves(rest_of(op.operands[0]), spaces[Space::memory], spares(0));
    }
  }
}

}  // namespace

void execute_ops(const Op* first, const Op* end, const Spaces& spaces) {
  for (const Op& op : std::span(first, end)) {
    op.has_halves ? compute_with_halves(op, spaces) : kernels[op.row](op, spaces);
  }
}

}  // namespace wse::fast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wse::fast {

HWY_EXPORT(execute_ops);

void execute(std::span<const Op> ops, const Spaces& spaces) {
  HWY_DYNAMIC_DISPATCH(execute_ops)(ops.data(), ops.data() + ops.size(), spaces);
}

}  // namespace wse::fast
#endif
