#include <boost/test/unit_test.hpp>

#include "models/engines/fast/fast_wafer.hpp"
#include "models/engines/reference/reference.hpp"
#include "platforms/config/platform.hpp"
#include "tests/models/engines/comparison/contenders.hpp"
#include "tests/models/engines/comparison/difference.hpp"

namespace wse::test {
namespace {

WaferState state_after(Simulation&& run, Cycle limit) {
  run.run_until(limit);
  return run.state();
}

Image small_snap() {
  return load_platform("snap/s1m2", {"grid={width: 3, height: 2}", "program.directions=24",
                                     "program.outer_iterations=1", "program.inner_iterations=1"})
      .workload->build();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(wafer_state)

BOOST_AUTO_TEST_CASE(an_image_is_the_state_at_cycle_0) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Image image = random_image(seed);
    const WaferState start = ReferenceWafer(image).state();
    BOOST_TEST(first_difference(start, FastWafer(image, {}).state()).value_or("") == "");
    BOOST_TEST(first_difference(state_after(ReferenceWafer(image), Cycle{200}),
                                state_after(FastWafer(image, {}, &start), Cycle{200}))
                   .value_or("") == "");
  }
}

BOOST_AUTO_TEST_CASE(a_run_can_pass_from_engine_to_engine_again_and_again) {
  const Image image = small_snap();
  WaferState state = ReferenceWafer(image).state();
  const Outcome expected = run_on_reference(image);
  for (int leg = 0; state.now < Cycle{expected.cycles}; ++leg) {
    state = leg % 3 == 0 ? state_after(ReferenceWafer(image, &state), state.now + 37)
                         : state_after(FastWafer(image, {}, &state), state.now + 1013);
  }
  BOOST_TEST(
      first_difference(image, expected, FastWafer(image, {}, &state).outcome()).value_or("") == "");
}

BOOST_AUTO_TEST_CASE(a_state_stays_as_it_was_while_the_run_goes_on) {
  const Image image = small_snap();
  FastWafer wafer(image, {});
  wafer.run_until(Cycle{3000});
  const WaferState early = wafer.state();
  wafer.run_until(end_of_time);
  BOOST_TEST(
      first_difference(state_after(ReferenceWafer(image), Cycle{3000}), early).value_or("") == "");
}

BOOST_AUTO_TEST_CASE(a_run_that_is_taken_up_goes_back_onto_traces) {
  const Image image = small_snap();
  const WaferState state = state_after(ReferenceWafer(image), Cycle{1234});
  FastWafer wafer(image, {.round_cycles = 32, .least_skip_cycles = 1}, &state);
  wafer.run_until(end_of_time);
  // Only cores on traces, with deferred values, can be fast-forwarded.
  BOOST_TEST(wafer.cycles_skipped() > 1000);
}

BOOST_AUTO_TEST_CASE(wavelets_at_an_open_edge_are_part_of_the_state) {
  Image image = small_snap();
  const EdgePort edge{image.tiles.area().coord_of(0), Port::west};
  image.edge_ports.push_back(edge);
  FastWafer wafer(image, {});
  wafer.outer_ends(edge).inward.push(Color{20}, {.payload = 5}, Cycle{0});
  const WaferState state = state_after(std::move(wafer), Cycle{1});

  const TileBuffer expected{true, Port::west, Color{20}, {{{{.payload = 5}, Cycle{2}}}}};
  BOOST_TEST((state.tiles[edge.tile].buffers.at(0) == expected));
  BOOST_TEST(first_difference(state, FastWafer(image, {}, &state).state()).value_or("") == "");
  BOOST_TEST(first_difference(state, ReferenceWafer(image, &state).state()).value_or("") == "");
}

BOOST_AUTO_TEST_CASE(the_search_finds_the_first_cycle_that_differs) {
  const Image image = small_snap();
  Image faulty = image;
  ++faulty.chip.ramp_in_cycles;
  const Contender contender{"faulty", [&](const Image& /*image*/, const WaferState* start) {
                              return std::make_unique<ReferenceWafer>(faulty, start);
                            }};

  ReferenceWafer right(image);
  ReferenceWafer wrong(faulty);
  Cycle first{0};
  while (right.state() == wrong.state()) {
    first = first + 1;
    right.run_until(first);
    wrong.run_until(first);
  }
  BOOST_TEST(find_first_difference(contender, image, Cycle{400}).value_or("") ==
             first_difference(right.state(), wrong.state()).value_or("none"));
  BOOST_TEST(!find_first_difference(contenders().front(), image, Cycle{400}).has_value());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
