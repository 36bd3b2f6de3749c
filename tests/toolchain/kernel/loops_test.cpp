#include <fmt/core.h>

#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "tests/toolchain/kernel/kernel_run.hpp"

namespace wse::test {
namespace {

using Form = LoopReport::Form;

Chip with_slow_arithmetic() {
  Chip chip = wse3();
  chip.fp_latency_cycles = 6;
  return chip;
}

/// The report on a loop over `i` with this body.
LoopReport report_on(std::string_view body, const Chip& chip = wse3()) {
  return compiled(fmt::format(R"(
    input rx: f32; output tx: f32
    array a: f32[66]; array b: f32[66]; array c: f32[66]
    var s = c[0]
    for i in 0..64 {{ {} }}
    c[0] = s)",
                              body),
                  {}, chip)
      .loops.at(0);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(kernel_loops)

BOOST_AUTO_TEST_CASE(independent_rounds_become_vector_instructions) {
  for (const std::string_view body :
       {"a[i] = b[i] + c[i + 1]", "a[i] += a[i] * b[i]", "s = max(s, a[i])",
        "send(tx, a[i] + receive(rx))", "a[i] = 2 * receive(rx) + b[i]"}) {
    BOOST_TEST((report_on(body).form == Form::vector), body);
  }
  for (const std::string_view body :
       {"a[i + 1] = a[i]", "a[i] = f32(i)", "s += a[i]; b[i] = s",
        "send(tx, a[i]); b[i] = receive(rx)", "a[i] = receive(rx) + receive(rx)"}) {
    BOOST_TEST((report_on(body).form == Form::pipelined), body);
  }
}

BOOST_AUTO_TEST_CASE(halves_are_summed_in_fp32_by_the_mixed_instructions) {
  const KernelRun run(R"(
    array a: f16[4] = [2047, 0.5, -3, 1000]
    array b: f16[4] = [2047, 0.25, 7, 1000]
    array r: f32[6] = [1, 1, 1, 1]
    for i in 0..4 { r[i] += f32(a[i]) * f32(b[i]) }
    r[4] = sum(f32(a[i]) * f32(b[i]) for i in 0..4)
    r[5] = sum(f32(a[i]) for i in 0..4) + f32(b[1]))");
  BOOST_TEST(run["r"] == (Values{4190210, 1.125, -20, 1000001, 5190188, 3044.75}));
  BOOST_TEST(count_of("fmach", run.kernel) == 1);
  BOOST_TEST(count_of("fdoth", run.kernel) == 2);
  BOOST_TEST(count_of("faddh", run.kernel) == 1);
  BOOST_TEST(count_of("f32.f16", run.kernel) == 0);
}

BOOST_AUTO_TEST_CASE(a_loop_becomes_vectors_whatever_its_count) {
  const std::string source = R"(
    allow fuse
    param FIRST; param END
    output tx: f32
    array range: i32[2] = [FIRST, END]
    array a: f32[4] = [1, 2, 3, 4]
    array r: f32[5] = [0, 0, 0, 0, 99]
    for twice in 0..2 {
      for i in range[0]..range[1] { r[i] += 4 * a[i] + 6 * abs(a[i]) }
      for i in range[0]..range[1] { send(tx, a[i]) }
      r[4] = sum(a[i] * r[i] for i in range[0]..range[1])
    })";
  const auto run = [&](int first, int end) {
    return KernelRun(source, {{"FIRST", first}, {"END", end}});
  };
  BOOST_TEST(run(0, 4)["r"] == (Values{20, 40, 60, 80, 600}));
  BOOST_TEST(run(1, 3)["r"] == (Values{0, 40, 60, 0, 260}));
  BOOST_TEST(run(4, 4)["r"] == Values(5));
  BOOST_TEST(run(-9, -70'000)["r"] == Values(5));
  BOOST_TEST((run(0, 5).outcome.ending == Ending::fault));
  BOOST_TEST((run(0, 65'537).outcome.ending == Ending::fault));
  BOOST_TEST(std::ranges::count(run(0, 0).kernel.loops, Form::vector, &LoopReport::form) == 3);
}

BOOST_AUTO_TEST_CASE(arrays_read_together_are_placed_in_different_banks) {
  const std::string source =
      "param N\narray a: f32[N]; array b: f32[N]\nfor i in 0..N { a[i] *= b[i] }";
  const KernelRun run(source, {{"N", 100}});
  BOOST_TEST(run.kernel.loops.at(0).cycles == 100);
  BOOST_TEST((run.outcome.tiles[{0, 0}].counters.stalled[Stall::bank_conflict]) == 0);
}

BOOST_AUTO_TEST_CASE(the_report_knows_the_widths_of_memory_and_of_the_ramp) {
  Chip chip = with_slow_arithmetic();
  const int narrow_sum = report_on("a[i] = b[i] + c[i]", chip).cycles;
  const int narrow_send = report_on("send(tx, a[i])", chip).cycles;
  chip.memory_port_bytes /= 2;
  chip.ramp_wavelets = 2;
  BOOST_TEST(report_on("a[i] = b[i] + c[i]", chip).cycles == 2 * narrow_sum);
  BOOST_TEST(report_on("a[i] = b[i] + c[i]", chip).limit == "issue slots and memory ports");
  BOOST_TEST(report_on("send(tx, a[i])", chip).cycles == narrow_send / 2);
}

BOOST_AUTO_TEST_CASE(the_report_names_what_limits_a_loop) {
  BOOST_TEST(report_on("a[i] = b[i] + c[i]").limit == "issue slots");
  BOOST_TEST(report_on("a[i] = b[i] * b[i + 2]").limit == "issue slots and bank conflicts");
  BOOST_TEST(report_on("a[i] = b[i] / c[i]").limit == "issue slots and the divider");
  const LoopReport chain = report_on("s = s * a[i] + b[i]", with_slow_arithmetic());
  BOOST_TEST(chain.limit == "a value that each round takes from the last");
  BOOST_TEST(chain.bound == 12);
  BOOST_TEST(chain.cycles == 12);
  const LoopReport relay = report_on("send(tx, receive(rx) * a[i] + b[i])", with_slow_arithmetic());
  BOOST_TEST(relay.limit == "the order of sends and receives");
  BOOST_TEST(*relay.receive_to_send == 7);
}

BOOST_AUTO_TEST_CASE(the_reported_cycles_are_those_that_the_core_takes) {
  for (const Chip& chip : {wse3(), with_slow_arithmetic()}) {
    for (const std::string_view body :
         {"a[i + 1] = a[i] * b[i] + 1", "a[i] = (f32(i) * b[i] + 1) * b[i] - 2",
          "send(tx, sum(m[i][k] * b[k] for k in 0..6))", "a[i] = sqrt(f32(i)) + b[i]",
          "let q = sum(m[i][k] for k in 0..6); for k in 0..6 { m[i][k] *= q }",
          "let q = (b[i] * 3 + 1) * 2; if q < 0 { a[i] = 1 / q }; send(tx, q * q + 1)",
          "for k in 0..6 { m[i][k] += 1 }; if b[i] > 0 { a[0] = 1 } else { a[1] += b[i] }"}) {
      const std::string source = fmt::format(R"(
        allow fuse; param N; output tx: f32
        array a: f32[41]; array b: f32[40]; array m: f32[40][6]
        for i in 0..N {{ {} }})",
                                             body);
      const KernelRun longer(source, {{"N", 40}}, chip);
      const KernelRun shorter(source, {{"N", 28}}, chip);
      const LoopReport& report = longer.kernel.loops.at(0);
      BOOST_TEST_INFO_SCOPE(body);
      BOOST_TEST(longer.outcome.cycles - shorter.outcome.cycles ==
                 12 / report.iterations * report.cycles);
      BOOST_TEST(report.bound <= report.cycles);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_loop_with_an_if_is_pipelined) {
  const LoopReport report =
      report_on("let q = (a[i] * 3 + 1) * b[i]; if q < 0 { s += sqrt(-q) }; c[i] = (q + 1) * q",
                with_slow_arithmetic());
  BOOST_TEST((report.form == Form::pipelined));
  BOOST_TEST(report.stages > 1);
  BOOST_TEST(report.skips_branches);
  BOOST_TEST((report_on("if a[i] < 0 { break }; s += a[i]").form == Form::nest));
}

BOOST_AUTO_TEST_CASE(a_store_in_an_if_reaches_the_next_round) {
  const KernelRun run(R"(
    array a: f32[9] = [1]; array r: f32[8]
    for i in 0..8 {
      var x = (a[i] * 3 + 1) * 2
      while x > 100 { x -= 100 }
      if i != 3 { a[i + 1] = x }
      r[i] = (x + 1) * 2
    })",
                      {}, with_slow_arithmetic());
  BOOST_TEST(run["r"] == (Values{18, 102, 6, 30, 6, 30, 174, 38}));
}

BOOST_AUTO_TEST_CASE(a_load_in_a_while_sees_the_store_of_the_round_before) {
  const KernelRun run(R"(
    array n: i32[1] = [1]; array a: f32[9] = [1]; array b: f32[8] = [1, 2, 3, 4, 5, 6, 7, 8]
    array r: f32[1]
    var s = 0.0
    for i in 0..8 {
      a[i + 1] = ((b[i] * 3 + 1) * b[i] + 2) * b[i] + 7
      var k = 0
      while k < n[0] { s += a[i]; k += 1 }
    }
    r[0] = s)");
  BOOST_TEST(run["r"] == Values{2598});
}

BOOST_AUTO_TEST_CASE(quicker_arithmetic_never_makes_a_round_longer) {
  Chip chip = wse3();
  int at_less_latency = 0;
  for (chip.fp_latency_cycles = 1; chip.fp_latency_cycles <= 8; ++chip.fp_latency_cycles) {
    const int cycles = compiled(R"(
      allow fuse
      input from_x: f32; input from_y: f32; output to_x: f32; output to_y: f32
      array source: f32[21][10]; array flux: f32[21][10]; array row: f32[10]; array ax: f32[21]
      for g in 0..21 {
        let q = sum(source[g][m] * row[m] for m in 0..10)
        let x, y = receive(from_x), receive(from_y)
        let psi = (q + x + 0.7 * y) * ax[g]
        send(to_x, psi - x); send(to_y, psi - y)
        for m in 0..10 { flux[g][m] += psi * row[m] }
      })",
                                {}, chip)
                           .loops.at(0)
                           .cycles;
    BOOST_TEST(cycles >= at_less_latency, "at a latency of " << chip.fp_latency_cycles);
    at_less_latency = cycles;
  }
}

BOOST_AUTO_TEST_CASE(descriptors_are_loaded_outside_a_nest_if_it_leaves_registers_free) {
  const auto cycles_of_nests = [](int count) {
    const Translation kernel = compiled(R"(
      param NESTS; array a: f32[30][4][9]; array b: f32[30][9]
      unroll for n in 0..NESTS {
        for j in 0..4 { for i in 0..8 { a[n][j][i + 1] = a[n][j][i] * b[n][i] } }
      })",
                                        {{"NESTS", count}});
    return kernel.loops.at(kernel.loops.size() - 2).cycles;
  };
  BOOST_TEST(cycles_of_nests(30) == cycles_of_nests(2));
}

BOOST_AUTO_TEST_CASE(prologue_and_epilogue_are_right_for_every_trip_count) {
  for (const std::string_view end : {"N", "given[0]"}) {
    for (int count = -1; count <= 19; ++count) {
      BOOST_TEST_INFO_SCOPE(count << " rounds, from " << end);
      const KernelRun run(fmt::format(R"(
        param N; array given: i32[1] = [N]; array a: f32[20]
        for i in 0..{} {{ a[i] += ((f32(i) + 1) * 2 + 3) * 4 }})",
                                      end),
                          {{"N", count}}, with_slow_arithmetic());
      std::vector<double> expected(20);
      for (int i = 0; i < count; ++i) {
        expected[i] = 8 * i + 20;
      }
      BOOST_TEST(run["a"] == expected);
      if (count == 19) {
        BOOST_TEST(run.kernel.loops.at(0).stages > 1);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_loop_is_unrolled_so_that_one_dot_product_hides_the_wait_for_another) {
  const KernelRun run(R"(
    array m: f32[9][10]; array y: f32[9]; array x: f32[10] = [1, 2]
    allow fuse
    for i in 0..9 { m[i][1] = f32(i) }
    for i in 0..9 { y[i] = sum(m[i][k] * x[k] for k in 0..10) })");
  const LoopReport& report = run.kernel.loops.at(1);
  BOOST_TEST(report.iterations == 2);
  BOOST_TEST(report.cycles == 2 * (10 + 1) + 1);
  BOOST_TEST(run["y"] == (std::vector<double>{0, 2, 4, 6, 8, 10, 12, 14, 16}));
}

BOOST_AUTO_TEST_CASE(values_and_walks_spill_when_registers_run_out) {
  constexpr int variables = 24;
  std::string source = "array a: i32[24][4]; array r: i32[24]\n";
  std::string body;
  std::string end;
  std::vector<double> expected;
  for (int k = 0; k < variables; ++k) {
    source += fmt::format("var v{0} = {0}\n", k);
    body += fmt::format("v{0} += i + a[{0}][i]; ", k);
    end += fmt::format("r[{0}] = v{0}\n", k);
    expected.push_back(k + 6);
  }
  Chip chip = wse3();
  for (const int descriptors : {1, 48}) {
    chip.descriptor_registers = descriptors;
    const KernelRun run(fmt::format("{}for i in 0..4 {{ {} }}\n{}", source, body, end), {}, chip);
    BOOST_TEST(run["r"] == expected);
    BOOST_TEST(run.kernel.loops.at(0).spills > 0);
  }
}

BOOST_AUTO_TEST_CASE(each_pass_can_be_printed) {
  std::vector<std::string_view> passes;
  std::map<std::string_view, std::string> texts;
  const auto keep = [&](std::string_view pass, const std::string& text) {
    passes.push_back(pass);
    texts[pass] = text;
  };
  compile_kernel({"k.kernel", "array a: f32[4]\nlet unused = a[0]\nfor i in 0..4 { a[i] *= 2 }"},
                 wse3(), {.on_pass = keep});
  BOOST_TEST(std::ranges::equal(passes, kernel_passes));
  BOOST_TEST(texts["parse"].find("(assign *= (index a i) 2)") != std::string::npos);
  BOOST_TEST(texts["check"].find("a[0]") != std::string::npos);
  BOOST_TEST(texts["tidy"].find("a[0]") == std::string::npos);
  BOOST_TEST(texts["select"].find("fmul    .a.0, .a.0, v") != std::string::npos);
  BOOST_TEST(texts["schedule"].find("fmul    d0, d0, v") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
