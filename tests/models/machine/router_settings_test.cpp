#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "models/engines/fast/fast_wafer.hpp"
#include "models/engines/reference/reference.hpp"
#include "tests/models/machine/bench.hpp"

namespace wse::test {
namespace {

constexpr Coord first_pe{0, 0};
constexpr Coord middle_pe{1, 0};
constexpr Coord last_pe{2, 0};
constexpr Color notices{7};

// Parts of a control wavelet of the long form
constexpr Word no_task = Word{31} << 16;
constexpr Word first_advances = Word{1} << 22;
constexpr Word first_tears_down = Word{3} << 22;
constexpr Word first_skips_core = Word{1} << 24;

std::string set(int color, std::string_view setting, std::string_view value = "0") {
  return fmt::format("li r9, {}\nconfig {}, {}, r9", value, color, setting);
}

bool says(const BenchRun& run, std::string_view text) {
  return run.explanation().find(text) != std::string::npos;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(long_control_wavelets)

BOOST_AUTO_TEST_CASE(hold_eight_commands) {
  // The lower bits of the commands, in their order
  constexpr std::array places{22, 25, 28, 1, 4, 7, 10, 13};
  for (std::size_t slot = 0; slot < places.size(); ++slot) {
    Word payload = control_word::long_form_flag | no_task | Word{2} << places[slot];
    for (std::size_t popped = 0; popped < 10; ++popped) {
      BOOST_TEST((control_word::first_command(payload) ==
                  (popped == slot ? SwitchCommand::reset : SwitchCommand::none)));
      BOOST_TEST(control_word::task(payload) == 31);
      payload = control_word::without_first_command(payload);
    }
  }
}

BOOST_AUTO_TEST_CASE(come_as_a_vector_and_start_tasks_unless_their_flag_is_set) {
  Bench bench(2);
  bench.connect(0, 0, 1);
  const Word task = Word{5} << 16;
  bench.place(first_pe, {"send out0, length=4, control", "walk words, length=4"},
              {fmt::format(".array i32 words[4] = {}, {}, {}, {}", task | 10,
                           task | first_skips_core | 200, no_task | 3000, task | 40),
               "async 0, HIGH", "mov d0, d1", "join 0"});
  bench.place(middle_pe, {},
              {"ctask 5, got", "li r2, 2", "wait: done", "got: add r1, r1, r0", "djnz r2, wait"});
  BOOST_TEST(bench.run().reg(1, middle_pe) == 50U);
}

BOOST_AUTO_TEST_CASE(without_a_task_end_a_receive_only_where_the_color_delivers_them) {
  const auto sum_received = [](bool delivers, Word control) {
    Bench bench(2);
    bench.connect(0, 0, 1);
    bench.fabric(middle_pe).routing[Color{0}].delivers_taskless = delivers;
    bench.place(
        first_pe, {"send out0", "send out0, control"},
        {"li r1, 5", fmt::format("li r2, {}", control), "mov d0, r1", "mov d1, r2", "mov d0, r1"});
    bench.place(middle_pe, {"receive in0, length=2, on_control"}, {"add r1, r1, d0"});
    return bench.run().reg(1, middle_pe);
  };
  BOOST_TEST(sum_received(true, no_task) == 5U);
  BOOST_TEST(sum_received(true, no_task | first_skips_core) == 10U);
  BOOST_TEST(sum_received(false, no_task) == 10U);
}

BOOST_AUTO_TEST_CASE(move_switches) {
  Bench bench(3);
  bench.connect(0, 0, 2);
  bench.route(middle_pe, 0, {{Port::west, {Port::ramp}}, {Port::west, {Port::east}}});
  bench.place(first_pe, {"send out0", "send out0, control"},
              {"li r1, 11", "mov d0, r1", fmt::format("li r2, {}", no_task | first_advances),
               "control d1, r2", "li r1, 22", "mov d0, r1"});
  bench.place(middle_pe, {"receive in0"}, {"mov r1, d0"});
  bench.place(last_pe, {"receive in0"}, {"mov r1, d0"});
  const BenchRun run = bench.run();
  BOOST_TEST(run.reg(1, middle_pe) == 11U);
  BOOST_TEST(run.reg(1, last_pe) == 22U);
}

BOOST_AUTO_TEST_CASE(keep_an_advance_that_has_moved_no_switch) {
  Bench bench(3);
  bench.connect(0, 0, 2);
  bench.fabric(first_pe).routing[Color{0}].pop = PopMode::on_advance;
  bench.route(middle_pe, 0, {{Port::west, {Port::ramp}}, {Port::west, {Port::east}}});
  bench.place(first_pe, {"send out0", "send out0, control"},
              {fmt::format("li r2, {}", no_task | first_advances), "control d1, r2", "li r1, 22",
               "mov d0, r1"});
  bench.place(last_pe, {"receive in0"}, {"mov r1, d0"});
  BOOST_TEST(bench.run().reg(1, last_pe) == 22U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(router_settings)

BOOST_AUTO_TEST_CASE(a_teardown_stops_the_color_and_tells_the_core_until_it_resumes) {
  const auto run_with = [](const std::string& answer) {
    Bench bench(3);
    bench.connect(3, 0, 2);
    bench.fabric(middle_pe).routing[Color{3}].teardown = Teardown::obeyed;
    bench.fabric(middle_pe).notice_color = notices;
    bench.place(first_pe, {"send out3", "send out3, control"},
                {fmt::format("li r2, {}", no_task | first_tears_down), "mov d1, r2", "li r1, 22",
                 "mov d0, r1"});
    bench.place(middle_pe, {"receive in7"}, {"mov r1, d0", "idle 50", answer});
    bench.place(last_pe, {"receive in3"}, {"mov r1, d0"});
    return bench.run();
  };
  const BenchRun resumed = run_with("li r9, 0\nhere: config 3, RESUME, r9");
  BOOST_TEST(resumed.reg(1, middle_pe) == 3U);
  BOOST_TEST(resumed.reg(1, last_pe) == 22U);
  BOOST_TEST(resumed.logs[middle_pe].departures[Port::east].back().cycle ==
             resumed.first_issue("here", middle_pe) + resumed.image.chip.route_write_cycles);
  BOOST_TEST(says(run_with(""), "is stopped by a teardown at (1, 0)"));
}

BOOST_AUTO_TEST_CASE(a_core_can_build_a_switch_and_move_it) {
  Bench bench(3);
  bench.connect(0, 0, 2);
  bench.fabric(middle_pe).routing[Color{0}].teardown = Teardown::from_start;
  bench.place(first_pe, {"send out0", "walk a, count=9, keep"},
              {"mov d0, d1", "advance d0", "mov d0, d1"});
  bench.place(middle_pe, {"receive in0"},
              {set(0, "SET_ROUTE + 1", "route(WEST, RAMP)"), set(0, "SET_RING", "1"),
               set(0, "SET_POSITION", "1"), set(0, "RESUME"), "mov r1, d0"});
  bench.place(last_pe, {"receive in0"}, {"mov r1, d0"});
  const BenchRun run = bench.run();
  BOOST_TEST(run.reg(1, middle_pe) == 1U);
  BOOST_TEST(run.reg(1, last_pe) == 2U);
}

BOOST_AUTO_TEST_CASE(a_flushed_queue_can_serve_another_color) {
  Bench bench(2);
  bench.connect(0, 0, 1);
  bench.connect(1, 0, 1);
  bench.fabric(first_pe).notice_color = notices;
  bench.place(
      first_pe, {"send out0, length=16", "walk a, length=16", "receive in7"},
      {"mov d0, d1", set(0, "FLUSH"), "mov r1, d2", set(0, "SET_OUTPUT_QUEUE", "1"), "mov d0, d1"});
  bench.place(middle_pe, {"receive in0, length=16"},
              {"idle 100", "add r1, r1, d0", set(0, "SET_INPUT_QUEUE", "1"), "add r2, r2, d0"});
  // Its own queue would otherwise take the first wavelets of the new color.
  bench.fabric(middle_pe).input_queue_colors[1].reset();
  const BenchRun run = bench.run();
  BOOST_TEST(run.reg(1, first_pe) == 0x100U);
  BOOST_TEST(run.reg(1, middle_pe) == 136U);
  BOOST_TEST(run.reg(2, middle_pe) == 136U);
  BOOST_TEST(run.logs[first_pe].departures[Port::east][15].color == 0);
  BOOST_TEST(run.logs[first_pe].departures[Port::east][16].color == 1);
}

BOOST_AUTO_TEST_CASE(a_route_can_take_several_inputs) {
  Bench bench(3);
  bench.connect(0, 0, 1);
  bench.route(last_pe, 0, {{Port::ramp, {Port::west}}});
  bench.fabric(middle_pe).routing[Color{0}].other_inputs = {Port::east};
  bench.place(first_pe, {"send out0"}, {"li r1, 1", "mov d0, r1"});
  bench.place(last_pe, {"send out0"}, {"li r1, 2", "mov d0, r1"});
  bench.place(middle_pe, {"receive in0"}, {"mov r1, d0", "mov r2, d0"});
  const BenchRun run = bench.run();
  BOOST_TEST(run.reg(1, middle_pe) == 1U);
  BOOST_TEST(run.reg(2, middle_pe) == 2U);
}

BOOST_AUTO_TEST_CASE(a_counter_filter_can_start_part_way) {
  Bench bench(2);
  bench.connect(0, 0, 1);
  bench.fabric(middle_pe).routing[Color{0}].filter = {
      .kind = Filter::Kind::counter, .period = 4, .start = 2};
  bench.place(first_pe, {"send out0, length=8", "walk a, length=8"}, {"mov d0, d1"});
  bench.place(middle_pe, {"receive in0, length=2", "walk c, length=2"}, {"mov d1, d0"});
  BOOST_TEST(bench.run().words("c", 2, middle_pe) == "3 7");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host_streams)

BOOST_AUTO_TEST_CASE(feed_and_drain_a_core_with_back_pressure_on_both_engines) {
  Bench bench;
  bench.fabric(first_pe).from_host = {Color{0}};
  bench.fabric(first_pe).to_host = {Color{1}};
  bench.place(first_pe, {"receive in0, length=100", "send out1, length=100"},
              {"li r1, 1000", "add d1, d0, r1", "idle 20"});
  BOOST_TEST(says(bench.run(), "would come from the host"));

  const Image image = bench.image();
  WaferState state = ReferenceWafer(image).state();
  for (Word word = 0; word < 100; ++word) {
    state.tiles[first_pe].router.ramp.stream(Color{0}).to_core.push_back(word);
  }
  for (const int wanted : {30, 70}) {
    state.tiles[first_pe].router.ramp.stream(Color{1}).wanted = wanted;
    FastWafer fast(image, {}, &state);
    ReferenceWafer reference(image, &state);
    fast.run_until(end_of_time);
    reference.run_until(end_of_time);
    const WaferState next = reference.state();
    BOOST_TEST((fast.state() == next));
    const Ending ending = std::move(reference).outcome().ending;
    BOOST_TEST((ending == (wanted == 30 ? Ending::deadlock : Ending::finished)));
    state = next;
    // The host has given the wafer new work.
    state.quiet_since = state.now;
  }
  const std::vector<Word>& results = state.tiles[first_pe].router.ramp.stream(Color{1}).from_core;
  BOOST_REQUIRE(results.size() == 100U);
  BOOST_TEST(results[0] == 1000U);
  BOOST_TEST(results[99] == 1099U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
