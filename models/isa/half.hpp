#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

/// IEEE 754 binary16 numbers. The conversions are inline and need no branch, so that the compiler
/// can turn a loop over them into vector instructions.
namespace wse {
namespace binary16 {

inline constexpr std::uint32_t sign_bit = 0x8000;
inline constexpr std::int32_t infinity_bits = 0x7c00;
inline constexpr std::int32_t nan_bits = 0x7e00;
inline constexpr std::int32_t least_normal_bits = 0x0400;
inline constexpr float least_subnormal = 0x1p-24F;

/// How many more bits the fraction of a float has.
inline constexpr int spare_bits = 13;
inline constexpr std::int32_t float_infinity_bits = 0x7f800000;
inline constexpr auto float_least_normal_bits = std::bit_cast<std::int32_t>(0x1p-14F);
/// It would have the bits of infinity if the exponent went on.
inline constexpr auto float_overflow_bits = std::bit_cast<std::int32_t>(0x1p16F);

}  // namespace binary16

/// The value of the number in the lower 16 bits. A NaN keeps its sign, as one of FP32 does.
inline float from_half(std::uint32_t bits) {
  using namespace binary16;
  constexpr std::int32_t more_bias = float_least_normal_bits - (least_normal_bits << spare_bits);

  const auto magnitude = static_cast<std::int32_t>(bits & (sign_bit - 1));
  const std::int32_t normal = (magnitude << spare_bits) + more_bias;
  const auto subnormal =
      std::bit_cast<std::int32_t>(static_cast<float>(magnitude) * least_subnormal);
  const std::int32_t finite = magnitude < least_normal_bits ? subnormal : normal;
  const std::int32_t greatest_exponent = magnitude >= infinity_bits ? float_infinity_bits : 0;
  return std::bit_cast<float>((bits & sign_bit) << 16 | finite | greatest_exponent);
}

/// Rounds to the nearest number, ties to even. Any NaN gives the canonical one.
inline std::uint32_t to_half(float value) {
  using namespace binary16;
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const auto magnitude = static_cast<std::int32_t>(bits & ~(sign_bit << 16));
  const std::int32_t in_range = std::min(magnitude, float_overflow_bits);

  // Subnormals share the binade of the least normal numbers, without the hidden bit.
  const std::int32_t binade = std::max(in_range & float_infinity_bits, float_least_normal_bits);
  // The last place of this number is that of the result, so adding it rounds.
  const float rounder = std::bit_cast<float>(binade) * (1 << spare_bits);
  const std::int32_t significand =
      std::bit_cast<std::int32_t>(std::bit_cast<float>(in_range) + rounder) -
      std::bit_cast<std::int32_t>(rounder);
  const std::int32_t exponent = (binade - float_least_normal_bits) >> spare_bits;

  // Adding lets a significand that was rounded up carry into the exponent.
  const std::uint32_t number = (bits >> 16 & sign_bit) | (exponent + significand);
  return magnitude > float_infinity_bits ? nan_bits : number;
}

/// The value is cut to a float whose last bit says if anything was lost, so it is rounded only
/// once.
inline std::uint32_t to_half(double value) {
  constexpr std::uint64_t lost_bits = (std::uint64_t{1} << 29) - 1;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::uint64_t cut = (bits | ((bits & lost_bits) + lost_bits)) & ~lost_bits;
  return to_half(static_cast<float>(std::bit_cast<double>(cut)));
}

}  // namespace wse
