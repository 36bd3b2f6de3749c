#include <boost/test/unit_test.hpp>

#include "tests/models/machine/bench.hpp"

namespace wse::test {
namespace {

BOOST_AUTO_TEST_SUITE(descriptor_options)

BOOST_AUTO_TEST_CASE(packed_wavelets_carry_two_elements_in_a_step) {
  const BenchRun run =
      lone_core({"send out0, length=5, packed", "walk halves, length=5",
                 "receive in0, length=5, packed", "walk c, length=5, stride=2, type=i16"},
                {".array i16 halves[5] = 1, 2, 3, 4, 5", "send: mov16 d0, d1", "mov16 d3, d2"})
          .run();
  BOOST_TEST(run.issues("send") == "0 1 2");
  BOOST_TEST(run.departure_payloads({}, Port::ramp) == "131073 262147 5");
  BOOST_TEST(run.words("c", 5) == "1 2 3 4 5");
}

BOOST_AUTO_TEST_CASE(packing_needs_16_bit_elements_on_every_fabric_operand) {
  BOOST_TEST(lone_core({"send out0, packed"}, {"mov d0, r1"}).run().ending() == "fault");
  BOOST_TEST(lone_core({"send out0, packed", "receive in0"}, {"mov16 d0, d1"}).run().ending() ==
             "fault");
}

BOOST_AUTO_TEST_CASE(on_control_takes_the_wavelet_and_replaces_the_microthreads_ending) {
  const auto run_with = [](const std::string& second_wavelet) {
    return lone_core(
               {"send out0", "receive in0, length=2, activate=9", "walk c, length=2"},
               {"task 8, complete", "task 9, ended", "async.activate 0, HIGH, 8", "mov d2, d1",
                "li r2, 7", "mov d0, r2", "li r2, start_task(3, 0)", second_wavelet, "done",
                "complete: addi r1, r1, 1", "jump end", "ended: addi r1, r1, 10"})
        .run();
  };
  BOOST_TEST(run_with("mov d0, r2").reg(1) == 1U);
  const BenchRun ended = run_with("control d0, r2");
  BOOST_TEST(ended.reg(1) == 10U);
  BOOST_TEST(ended.words("c", 2) == "7 0");
  BOOST_TEST(ended.outcome.tiles[0].counters.wavelets_received == 2);
}

BOOST_AUTO_TEST_CASE(a_receive_with_control_takes_a_control_wavelet_as_an_element) {
  const BenchRun run = lone_core({"send out0", "send out0, control",
                                  "receive in0, length=3, control", "walk c, length=3"},
                                 {"li r2, 7", "li r3, 0x30005", "mov d0, r2", "mov d1, r3",
                                  "mov d0, r2", "receive: mov d3, d2"})
                           .run();
  BOOST_TEST(run.words("c", 3) == "7 196613 7");
  BOOST_TEST(run.issues("receive") == "9 10 11");
}

BOOST_AUTO_TEST_CASE(an_endless_receive_lasts_until_a_control_wavelet) {
  const auto elements_received = [](const std::string& length) {
    constexpr Coord sending_pe{0, 0};
    constexpr Coord receiving_pe{1, 0};
    Bench bench(2);
    bench.connect(0, 0, 1);
    bench.place(sending_pe, {"send out0, length=32769"},
                {"li r1, 1", "mov d0, r1", "li r2, start_task(3, 0)", "control d0, r2"});
    bench.place(receiving_pe, {"receive in0, on_control, " + length}, {"add r1, r1, d0"});
    return bench.run(40000).reg(1, receiving_pe);
  };
  BOOST_TEST(elements_received("endless") == 32769U);
  BOOST_TEST(elements_received("length=32767") == 32767U);
}

BOOST_AUTO_TEST_CASE(a_fifo_on_demand_activates_only_a_task_that_has_waited) {
  const auto activations = [](const std::string& first) {
    return lone_core({"fifo c, on_push=8, on_demand"},
                     {"task 8, pushed", "task 9, end", first, "mov d0, r2", "activate 9", "done",
                      "pushed: addi r1, r1, 1", "done"})
        .run()
        .reg(1);
  };
  BOOST_TEST(activations("li r2, 0") == 0U);
  BOOST_TEST(activations("mov r2, d0") == 1U);
}

BOOST_AUTO_TEST_CASE(the_two_ends_of_a_fifo_can_have_lengths_of_their_own) {
  const BenchRun run = lone_core({"fifo b, length=4", "walk c, length=4", "walk a, count=4, keep"},
                                 {"async 0, HIGH", "mov d1, d0", "li r1, 2", "dlength d0, r1",
                                  "mov d0, d2", "mov d0, d2", "join 0"})
                           .run();
  BOOST_TEST(run.words("c", 4) == "1 2 3 4");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace wse::test
