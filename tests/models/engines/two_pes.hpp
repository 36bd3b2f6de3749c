#pragma once

#include <boost/test/unit_test.hpp>
#include <string>

#include "platforms/config/chip_profile.hpp"
#include "tests/models/engines/comparison/contenders.hpp"
#include "toolchain/assembler/assembler.hpp"
#include "toolchain/layout/layout.hpp"

namespace wse::test {

/// A row of two PEs. The western sends on `out`, and the eastern gets that on `in` and nothing on
/// `silent`. The way `back` leads from east to west.
inline Image pair_of(const std::string& west, const std::string& east,
                     Role west_role = Role::foreground) {
  const Chip chip = builtin_chip("wse3");
  const Coord sender{0, 0};
  const Coord receiver{1, 0};
  Layout layout(chip, {0, 0, 2, 1});
  layout.place(sender, assemble({"west.s", ".output out\n.input back\n" + west}, chip), west_role);
  layout.place(receiver,
               assemble({"east.s", ".input in\n.input silent\n.output back\n" + east}, chip),
               Role::foreground);
  const Color color = layout.add_color("east");
  layout.route(sender, color, Route{Port::ramp, {Port::east}});
  layout.route(receiver, color, Route{Port::west, {Port::ramp}});
  layout.bind(sender, "out", color);
  layout.bind(receiver, "in", color);
  layout.bind(receiver, "silent", layout.add_color("unused"));
  const Color back = layout.add_color("west");
  layout.route(receiver, back, Route{Port::ramp, {Port::west}});
  layout.route(sender, back, Route{Port::east, {Port::ramp}});
  layout.bind(receiver, "back", back);
  layout.bind(sender, "back", back);
  return std::move(layout).build();
}

inline void expect_agreement(const Image& image, Ending ending) {
  const RandomCase given{.image = image};
  const Expectation expected(given);
  BOOST_TEST((expected.at_end.ending == ending));
  for (const Contender& contender : contenders()) {
    BOOST_TEST(disagreement(contender, given, expected).value_or("") == "");
  }
}

}  // namespace wse::test
