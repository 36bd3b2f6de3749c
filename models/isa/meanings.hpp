#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

/// What the data instructions compute for one element, whatever type holds it.
namespace wse::meaning {

inline constexpr auto copy = [](auto a) { return a; };
inline constexpr auto add = [](auto a, auto b) { return a + b; };
inline constexpr auto subtract = [](auto a, auto b) { return a - b; };
inline constexpr auto multiply = [](auto a, auto b) { return a * b; };
inline constexpr auto divide = [](auto a, auto b) { return a / b; };
inline constexpr auto remainder = [](auto a, auto b) { return a % b; };
inline constexpr auto negate = [](auto a) { return -a; };
inline constexpr auto absolute = [](auto a) { return std::abs(a); };
inline constexpr auto square_root = [](auto a) { return std::sqrt(a); };

// If the two are equal or unordered, the result is the first.
inline constexpr auto minimum = [](auto a, auto b) { return b < a ? b : a; };
inline constexpr auto maximum = [](auto a, auto b) { return a < b ? b : a; };

/// Rounds once, in the type of the sum.
inline constexpr auto multiply_add = [](auto sum, auto a, auto b) {
  using Sum = decltype(sum);
  return std::fma(static_cast<Sum>(a), static_cast<Sum>(b), sum);
};
inline constexpr auto multiply_subtract = [](auto sum, auto a, auto b) {
  return multiply_add(sum, -a, b);
};
inline constexpr auto widening_add = [](auto sum, auto a) {
  return sum + static_cast<decltype(sum)>(a);
};

inline constexpr auto bit_and = [](auto a, auto b) { return a & b; };
inline constexpr auto bit_or = [](auto a, auto b) { return a | b; };
inline constexpr auto bit_xor = [](auto a, auto b) { return a ^ b; };
inline constexpr auto shift_left = [](auto a, auto b) { return a << (b & 31); };
inline constexpr auto shift_right = [](auto a, auto b) { return a >> (b & 31); };

inline constexpr auto equal = [](auto a, auto b) { return a == b; };
inline constexpr auto unequal = [](auto a, auto b) { return a != b; };
inline constexpr auto less = [](auto a, auto b) { return a < b; };
inline constexpr auto less_or_equal = [](auto a, auto b) { return a <= b; };
inline constexpr auto greater_or_equal = [](auto a, auto b) { return a >= b; };
inline constexpr auto select = [](auto condition, auto a, auto b) {
  return condition != 0 ? a : b;
};

/// Rounds toward zero and saturates; NaN gives 0.
template <class Integer>
inline constexpr auto truncate = [](auto a) -> Integer {
  using Limits = std::numeric_limits<Integer>;
  const auto value = static_cast<double>(a);
  return static_cast<Integer>(
      std::clamp<double>(std::isnan(value) ? 0 : value, Limits::min(), Limits::max()));
};

}  // namespace wse::meaning
