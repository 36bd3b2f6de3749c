#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "models/engines/reference/reference.hpp"
#include "models/wafer/loader.hpp"
#include "platforms/config/chip_profile.hpp"
#include "tests/models/engines/comparison/contenders.hpp"
#include "tests/models/engines/comparison/difference.hpp"
#include "tests/models/engines/two_pes.hpp"
#include "toolchain/assembler/assembler.hpp"
#include "toolchain/layout/layout.hpp"

namespace wse::test {
namespace {

std::string busy_for(int cycles) {
  return fmt::format(".for I = 0, {}\naddi r6, r6, 1\n.endfor\n", cycles);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(engine_corners)

BOOST_AUTO_TEST_CASE(a_control_wavelet_from_outside_reaches_a_core_whose_values_are_deferred) {
  const Chip chip = builtin_chip("wse3");
  const Coord port{0, 0};
  const Coord receiver{3, 0};
  Layout layout(chip, {0, 0, 4, 1});
  const Color color = layout.add_color("east");
  for (int x = 0; x < receiver.x; ++x) {
    layout.place(Coord{x, 0}, assemble({"idle.s", "halt"}, chip), Role::foreground);
    layout.route(Coord{x, 0}, color, Route{Port::west, {Port::east}});
  }
  layout.place(receiver,
               assemble({"sum.s", R"(.input in
      .receive rx, in, length=5000
      .array i32 sum[1]
      dload d0, rx
      add r1, r1, d0
      st r1, sum[0]
      halt)"},
                        chip),
               Role::foreground);
  layout.route(receiver, color, Route{Port::west, {Port::ramp}});
  layout.bind(receiver, "in", color);
  Image image = std::move(layout).build();
  image.edge_ports.push_back({port, Port::west});

  // The control wavelet ends the receive after 100 words.
  FastWafer wafer(image, {});
  for (Cycle now{0}; !wafer.has_ended() && now < Cycle{1000}; now = now + 1) {
    if (const Cycles sent = number(now) / 2; number(now) % 2 == 0 && sent <= 100) {
      const Wavelet wavelet = sent < 100 ? Wavelet{7} : Wavelet{control_word::with_task(3), true};
      wafer.outer_ends({port, Port::west}).inward.push(color, wavelet, now);
    }
    wafer.run_until(now + 1);
  }
  const Outcome outcome = std::move(wafer).outcome();
  const Address sum = image.tiles[receiver].executable->symbols.at("sum").address;
  BOOST_TEST(outcome.tiles[receiver].memory.load(sum, word_bytes) == 700U);
  BOOST_TEST(outcome.paths->share_of(Path::deferred) > 0.5);
}

BOOST_AUTO_TEST_CASE(programs_that_are_alike_share_their_code_and_keep_their_own_profiles) {
  const Chip chip = builtin_chip("wse3");
  Layout layout(chip, {0, 0, 3, 1});
  for (int x = 0; x < 3; ++x) {
    const std::string text = fmt::format(R"(
      .array i32 rounds[1]
      .array f32 data[8]
      .walk some, data, length={}
              ld r5, rounds[0]
      round:  dload d0, some
              mov d0, r5
              djnz r5, round
              halt)",
                                         x == 1 ? 3 : 5);
    layout.place(Coord{x, 0}, assemble({"same.s", text}, chip), Role::foreground);
    layout.write(Coord{x, 0}, "rounds", 2.0 + x);
  }
  const Image image = std::move(layout).build();
  Loader loader(image);
  BOOST_TEST(loader.code_of({0, 0}) == loader.code_of({2, 0}));
  // What a program can reach, and which traces it takes, depends on its descriptors too.
  BOOST_TEST(loader.code_of({0, 0}) != loader.code_of({1, 0}));
  expect_agreement(image, Ending::finished);
}

BOOST_AUTO_TEST_CASE(a_core_that_waits_for_its_microthread_still_does_after_any_rest) {
  Image image = pair_of(R"(
    .send tx, out, length=12
      dload d0, tx
      mov d0, r1
      halt)",
                        R"(
    .array i32 data[40]
    .walk all, data, length=40
    .receive rx, in, length=40
      dload d0, all
      dload d1, rx
      async 0, HIGH
      mov d0, d1
      join 0
      halt)");
  const Coord receiver{1, 0};
  image.edge_ports.push_back({receiver, Port::east});
  for (Cycle end{300}; end < Cycle{430}; end = end + 1) {
    FastWafer wafer(image, {});
    wafer.run_until(Cycle{100});
    BOOST_REQUIRE(wafer.is_at_rest());
    wafer.rest_until(end);
    BOOST_REQUIRE(wafer.state().tiles[receiver].core->wait.has_value());
    BOOST_REQUIRE(wafer.quiet_since() < Cycle{100});
  }
}

BOOST_AUTO_TEST_CASE(sends_that_are_computed_ahead_leave_no_mark_on_a_core_that_waits) {
  // The branch keeps the values eager, and the slow receiver makes the sends wait.
  const std::string west = R"(
    .output first
    .output second
    .output third
    .array i32 seed[1]
    .send tx1, first
    .send tx2, second
    .send tx3, third
            dload d1, tx1
            dload d2, tx2
            dload d3, tx3
            li r5, 40
    round:  ld r1, seed[0]
            blt r1, r0, round
            add d2, r1, r5
            mov d1, r1
            add r2, r1, r5
            mov d3, r2
            mov d1, r5
            st r2, seed[0]
            djnz r5, round
            halt)";
  const std::string east = R"(
    .input first
    .input second
    .input third
    .receive rx1, first
    .receive rx2, second
    .receive rx3, third
            dload d1, rx1
            dload d2, rx2
            dload d3, rx3
            li r5, 40
    round:  add r1, r1, d1
            xor r1, r1, d2
            add r1, r1, d3
)" + busy_for(20) + "add r1, r1, d1\n" +
                           busy_for(20) + "djnz r5, round\nhalt";
  const Chip chip = builtin_chip("wse3");
  const Coord sender{0, 0};
  const Coord receiver{1, 0};
  Layout layout(chip, {0, 0, 2, 1});
  layout.place(sender, assemble({"west.s", west}, chip), Role::foreground);
  layout.place(receiver, assemble({"east.s", east}, chip), Role::foreground);
  for (const std::string socket : {"first", "second", "third"}) {
    const Color color = layout.add_color(socket);
    layout.route(sender, color, Route{Port::ramp, {Port::east}});
    layout.route(receiver, color, Route{Port::west, {Port::ramp}});
    layout.bind(sender, socket, color);
    layout.bind(receiver, socket, color);
  }
  const Image image = std::move(layout).build();

  ReferenceWafer reference(image);
  for (Cycle limit{1}; !reference.has_ended(); limit = limit + 7) {
    reference.run_until(limit);
    FastWafer wafer(image, {});
    wafer.run_until(limit);
    BOOST_TEST(first_difference(reference.state(), wafer.state()).value_or("") == "");
  }
}

BOOST_AUTO_TEST_CASE(a_control_wavelet_arrives_before_its_core_is_launched) {
  Image image =
      pair_of(".send tx, out\ndload d0, tx\nli r1, start_task(3, 0)\ncontrol d0, r1\nhalt",
              "ctask 3, got\ndone\ngot: halt");
  for (const int skew : {13, 14, 15, 16, 40}) {
    image.chip.launch_skew_cycles = skew;
    expect_agreement(image, Ending::finished);
  }
}

BOOST_AUTO_TEST_CASE(a_control_wavelet_takes_a_core_off_its_trace_just_before_a_deadlock) {
  const std::string west = R"(
    .send tx, out
    dload d0, tx
    li r1, start_task(1, 0)
    control d0, r1
    halt)";
  for (int cycles = 8; cycles < 16; ++cycles) {
    const std::string east =
        ".receive rx, silent\ndload d0, rx\n" + busy_for(cycles) + "mov r1, d0\nhalt";
    expect_agreement(pair_of(west, east), Ending::deadlock);
  }
}

BOOST_AUTO_TEST_CASE(a_core_runs_ahead_off_its_trace_into_a_deadlock) {
  const std::string east = ".array i32 zero[1]\n.receive rx, silent\ndload d0, rx\nclock r5\n" +
                           busy_for(30) + "ld r3, zero\ndiv r1, d0, r3\nhalt";
  expect_agreement(pair_of("halt", east), Ending::deadlock);
}

BOOST_AUTO_TEST_CASE(a_long_microthread_streams_while_the_main_thread_meets_hazards) {
  const auto program = [](const std::string& fabric, const std::string& transfer) {
    return fabric + R"(
      .array i32 block[1500] = 1, 2, 3, 4, 5
      .array f32 sums[9]
      .walk all, block, length=1500
      .walk few, sums, length=9
      dload d0, all
      dload d1, fabric
      async 3, HIGH
      )" + transfer +
           R"(
      li r1, 150
      loop: dload d2, few
      fadd d2, d2, r2
      fadd r2, r2, r2
      ld r3, sums[8]
      djnz r1, loop
      join 3
      halt)";
  };
  const std::string slow_start = "li r1, 100\nwait: djnz r1, wait\n";
  expect_agreement(pair_of(program(".send fabric, out, length=1500", "mov d1, d0"),
                           slow_start + program(".receive fabric, in, length=1500", "mov d0, d1")),
                   Ending::finished);
}

BOOST_AUTO_TEST_CASE(two_microthreads_take_turns_in_bursts_that_shorten_hazards) {
  for (const int burst : {1, 2, 3, 5}) {
    BOOST_TEST_INFO_SCOPE("bursts of " << burst);
    const std::string west = fmt::format(R"(
      .send tx, out, length={0}
      .receive rx, back, length={0}
            dload d0, tx
            dload d1, rx
            li r1, {1}
      loop: mov d0, r1
            mov r2, d1
            djnz r1, loop
            halt)",
                                         burst, 300 / burst);
    const std::string east = R"(
      .array i32 got[300]
      .array i32 given[300]
      .array f32 sums[2]
      .walk to_got, got, length=300
      .walk from_given, given, length=300
      .walk few, sums, length=2
      .receive rx, in, length=300
      .send tx, back, length=300
            dload d0, to_got
            dload d1, rx
            dload d2, tx
            dload d3, from_given
            async 1, HIGH
            mov d2, d3
            async 2, HIGH
            mov d0, d1
            li r1, 200
      loop: dload d4, few
            fadd d4, d4, r2
            ld r3, sums[1]
            djnz r1, loop
            join 1
            join 2
            halt)";
    expect_agreement(pair_of(west, east), Ending::finished);
  }
}

BOOST_AUTO_TEST_CASE(a_counter_passes_32_bits_on_traces) {
  const std::string west = R"(
    .array f32 slots[1]
    .fifo full, slots, length=65535
    dload d0, full
    li r1, 100
    repeat r1, end
    .for I = 0, 800
    mov d0, r4
    .endfor
    next
    end: halt)";
  const Image image = pair_of(west, "halt");
  FastWafer wafer(image, {});
  wafer.run_until(end_of_time);
  const Outcome outcome = std::move(wafer).outcome();
  BOOST_TEST(total_counters(outcome).fifo_elements_lost == std::int64_t{100} * 800 * 65535 - 1);
}

BOOST_AUTO_TEST_CASE(a_sender_gets_far_ahead_of_its_listeners_values) {
  const std::string west = R"(
    .array i32 words[7] = 1, 2, 3, 4, 5, 6, 7
    .walk all_words, words, length=4000, count=7
    .send tx, out, length=4000
    dload d0, tx
    dload d1, all_words
    mov d0, d1
    halt)";
  // Each new constant shortens the listener's segments.
  const std::string east = R"(
    .array i32 sum[1]
    .receive rx, in
    dload d0, rx
    li r2, 4000
    repeat r2, end
    addi r3, r3, 1
    xor r4, r3, d0
    add r1, r1, r4
    next
    end: st r1, sum
    halt)";
  expect_agreement(pair_of(west, east), Ending::finished);
}

BOOST_AUTO_TEST_CASE(a_run_is_cut_inside_a_long_vector) {
  const std::string east = R"(
    .array f32 values[3000] = 1, 2, 3
    .walk all_values, values
    dload d0, all_values
    again: fadd d0, d0, d0
    fdot r1, d0, d0
    st r1, values
    jump again)";
  expect_agreement(pair_of("halt", east), Ending::cycle_limit);
}

BOOST_AUTO_TEST_CASE(fast_forwarding_counts_the_waits_of_several_epochs) {
  const std::string west = R"(
    .send tx, out, length=30000
    dload d0, tx
    mov d0, r1
    halt)";
  const std::string east = R"(
    .receive rx, in
    dload d0, rx
    li r2, 30000
    again: add r1, r1, d0
    djnz r2, again
    halt)";
  const Image image = pair_of(west, east);
  const Outcome expected = run_on_reference(image, end_of_time);
  BOOST_TEST(expected.tiles[0].counters.stalled[Stall::output_full] > 100'000);

  FastWafer wafer(image, {});
  wafer.run_until(end_of_time);
  BOOST_TEST(wafer.cycles_skipped() > expected.cycles * 9 / 10);
  const Outcome whole = std::move(wafer).outcome();
  BOOST_TEST(first_difference(image, expected, whole).value_or("") == "");

  const auto keep_going = [](Cycle reached) { return reached < Cycle{60'000}; };
  FastWafer interrupted(image, {.keep_going = keep_going});
  interrupted.run_until(end_of_time);
  Outcome part = std::move(interrupted).outcome();
  BOOST_TEST((std::exchange(part.ending, Ending::cycle_limit) == Ending::interrupted));
  BOOST_TEST(
      first_difference(image, run_on_reference(image, Cycle{part.cycles}), part).value_or("") ==
      "");
}

BOOST_AUTO_TEST_CASE(a_deadlock_behind_a_working_background_core_is_found) {
  const std::string east = ".receive rx, in, length=2\ndload d0, rx\nmov r1, d0\nhalt";
  const std::string sends_one = ".send tx, out\ndload d0, tx\nmov d0, r1\n";
  expect_agreement(pair_of(sends_one + "spin: jump spin", east, Role::background),
                   Ending::deadlock);

  const std::string keeps_computing = R"(
    .array f32 values[9]
    .walk all_values, values, length=9
    dload d1, all_values
    again: fadd d1, d1, r1
    jump again)";
  expect_agreement(pair_of(sends_one + keeps_computing, east, Role::background), Ending::deadlock);
}

BOOST_AUTO_TEST_CASE(a_background_core_that_will_send_in_the_end_is_no_deadlock) {
  const std::string west = R"(
    .send tx, out
    dload d0, tx
    li r2, 3000
    delay: djnz r2, delay
    mov d0, r1
    spin: jump spin)";
  const std::string east = ".receive rx, in\ndload d0, rx\nmov r1, d0\nhalt";
  expect_agreement(pair_of(west, east, Role::background), Ending::finished);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
