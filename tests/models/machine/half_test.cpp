#include "models/isa/half.hpp"

#include <boost/test/unit_test.hpp>
#include <cmath>

#include "models/isa/instruction.hpp"

namespace wse {

constexpr std::uint32_t greatest_half = 0x7bff;

BOOST_AUTO_TEST_SUITE(half_numbers)

BOOST_AUTO_TEST_CASE(known_values) {
  BOOST_TEST(from_half(0x3c00) == 1.0);
  BOOST_TEST(from_half(0xc100) == -2.5);
  BOOST_TEST(from_half(greatest_half) == 65504.0);
  BOOST_TEST(from_half(0x0001) == std::ldexp(1.0, -24));
  BOOST_TEST(to_half(65519.9) == greatest_half);
  BOOST_TEST(to_half(65520.0) == 0x7c00U);
  BOOST_TEST(to_half(-0.0) == 0x8000U);
  BOOST_TEST(to_half(from_half(0xfd01)) == 0x7e00U);
}

BOOST_AUTO_TEST_CASE(every_number_returns_and_every_tie_goes_to_even) {
  for (std::uint32_t bits = 0; bits < greatest_half; ++bits) {
    const float tie = (from_half(bits) + from_half(bits + 1)) / 2;
    BOOST_REQUIRE_EQUAL(to_half(from_half(bits)), bits);
    BOOST_REQUIRE_EQUAL(to_half(tie), bits + bits % 2);
    BOOST_REQUIRE_EQUAL(to_half(double{tie}), bits + bits % 2);
  }
}

BOOST_AUTO_TEST_CASE(a_double_beside_a_tie_is_rounded_only_once) {
  for (std::uint32_t bits = 0; bits < greatest_half; ++bits) {
    const double tie = (from_half(bits) + from_half(bits + 1)) / 2;
    BOOST_REQUIRE_EQUAL(to_half(std::nextafter(tie, 0.0)), bits);
    BOOST_REQUIRE_EQUAL(to_half(std::nextafter(tie, 1e9)), bits + 1);
  }
  BOOST_TEST(to_half(1e300) == 0x7c00U);
  BOOST_TEST(to_half(-1e-300) == 0x8000U);
}

BOOST_AUTO_TEST_CASE(a_fused_multiply_add_is_rounded_only_once) {
  // The product, 2049, lies on a tie. The least subnormal would be lost beside it in a float.
  const Word factor = to_half(683.0);
  const Word result = find_instruction("hmac")->evaluate(0x0001, factor, to_half(3.0));
  BOOST_TEST(from_half(result) == 2050.0F);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse
