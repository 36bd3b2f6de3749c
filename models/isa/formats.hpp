#pragma once

#include <bit>
#include <cstdint>

#include "models/chip/types.hpp"
#include "models/isa/half.hpp"

/// The number formats of operands. Each turns the bits of a register into the type that meanings
/// compute in, and back. A 16-bit value lies in the lower half of its register or wavelet.
namespace wse::format {

struct F32 {
  using Value = float;
  static constexpr int bytes = 4;
  static constexpr Word canonical_nan = 0x7fc00000;

  static Value read(Word bits) { return std::bit_cast<float>(bits); }
  static Word write(Value value) {
    return __builtin_isnan(value) ? canonical_nan : std::bit_cast<Word>(value);
  }
};

template <class Real>
struct Half {
  using Value = Real;
  static constexpr int bytes = 2;

  static Value read(Word bits) { return from_half(bits); }
  /// A double is rounded once, and not by way of a float.
  static Word write(auto value) { return to_half(value); }
};

/// A float has twice the digits and two more, so rounding a sum, product, quotient or root through
/// it equals rounding once. A fused multiply-add needs a double for that.
using F16 = Half<float>;
using F16Fused = Half<double>;

/// Integers compute in 64 bits, where nothing overflows, and wrap when they are written.
template <class Stored>
struct Integer {
  using Value = std::int64_t;
  static constexpr int bytes = sizeof(Stored);

  static Value read(Word bits) { return static_cast<Stored>(bits); }
  static Word write(Value value) { return static_cast<std::make_unsigned_t<Stored>>(value); }
};

using I32 = Integer<std::int32_t>;
using U32 = Integer<std::uint32_t>;
using I16 = Integer<std::int16_t>;
using U16 = Integer<std::uint16_t>;

}  // namespace wse::format
