#include <boost/test/unit_test.hpp>

#include "tests/support/command_fixture.hpp"

namespace wse::test {

/// A program that falls onto a slower path still gives right results, so only these tests notice.
struct PathsFixture : CommandFixture {
  Json host_of(const std::string& arguments) {
    BOOST_REQUIRE_EQUAL(wsesim("run --json --no-check " + arguments), 0);
    return report()["host"];
  }
  Json paths_of(const std::string& arguments) { return host_of(arguments)["paths"]; }

  static std::string benchmark(const std::string& name) {
    return fmt::format("'{}/{}.yaml' --set grid.width=12 --set grid.height=12", WSESIM_BENCHMARKS,
                       name);
  }
  static double in_lanes(const Json& paths) {
    return paths["fast_forwarded"].get<double>() + paths["deferred"].get<double>();
  }
};

BOOST_FIXTURE_TEST_SUITE(paths, PathsFixture)

BOOST_AUTO_TEST_CASE(programs_without_branches_on_data_defer_their_values) {
  for (const std::string& arguments :
       {std::string("snap/g16"), std::string("examples/matvec"), benchmark("microthreads"),
        benchmark("ring") + " --set program.constants.ROUNDS=12",
        benchmark("halves") + " --set program.constants.ROUNDS=20"}) {
    BOOST_TEST(in_lanes(paths_of(arguments)) > 0.9, arguments);
  }
}

BOOST_AUTO_TEST_CASE(tasks_and_branches_on_data_stay_on_traces) {
  for (const std::string& arguments :
       {std::string("life/pulsar"), std::string("life/pulsar --set program.style=tasks"),
        benchmark("data-tasks") + " --set program.constants.COUNT=100", benchmark("convergence")}) {
    BOOST_TEST(paths_of(arguments)["interpreted"] == 0.0, arguments);
  }
}

BOOST_AUTO_TEST_CASE(the_report_names_the_line_that_forced_a_slower_path) {
  folder.write("p.s", R"(.array i32 x[4] = 1, 2, 3, 4
                         .walk all, x, length=4
                         dload d0, all
                         li r1, 8
                         div d0, r1, d0
                         li r1, 5000
                         loop: djnz r1, loop
                         halt)");
  folder.write("p.yaml",
               "{grid: {width: 4, height: 4}, program: {name: custom, place: [{source: p.s}]}}");
  const Json host = host_of("p.yaml");
  const Json& cause = host["slowed_by"].back();
  BOOST_TEST(cause["path"] == "interpreted");
  BOOST_TEST(mentions(cause["source"].get<std::string>(), "p.s:5"));
  BOOST_TEST(mentions(cause["reason"].get<std::string>(), "divisor"));
  // The cores are back on a trace for the loop.
  BOOST_TEST((host["paths"]["interpreted"] > 0.0 && host["paths"]["interpreted"] < 0.05));
  BOOST_TEST(in_lanes(host["paths"]) > 0.9);
}

BOOST_AUTO_TEST_CASE(a_slow_part_slows_only_the_tiles_that_send_to_it) {
  folder.write("p.s", R"(.default FIRST = 0
                         .default LAST = 0
                         .default SLOW = 0
                         .if !FIRST
                         .input west
                         .receive in, west, length=1
                         dload d0, in
                         .endif
                         .if !LAST
                         .output east
                         .send out, east, length=1
                         dload d1, out
                         .endif
                         li r1, 3000
                         loop:
                         .if !FIRST
                         add r2, r2, d0
                         .endif
                         .if SLOW
                         .assert r1 > 0
                         .endif
                         .if !LAST
                         mov d1, r1
                         .endif
                         djnz r1, loop
                         halt)");
  const auto platform = [](std::string_view constants, std::string_view filter) {
    return fmt::format(R"(
grid: {{width: 10, height: 10}}
program:
  name: custom
  colors: {{c: {{pair: true}}}}
  routes:
    - {{region: {{x: [0, -2]}}, color: c.own, from: ramp, to: east}}
    - {{region: {{x: [1, -1], y: [1, -1]}}, color: c.other, from: west, to: ramp}}
    - {{region: {{x: [1, 3], y: 0}}, color: c.other, from: west, to: ramp}}
    - {{region: {{x: 4, y: 0}}, color: c.other, from: west, to: ramp {1}}}
    - {{region: {{x: [5, -1], y: 0}}, color: c.other, from: west, to: ramp}}
  place:
    - {{region: {{x: 0}}, source: p.s, constants: {{FIRST: 1}}, sockets: {{east: c.own}}}}
    - {{region: {{x: -1}}, source: p.s, constants: {{LAST: 1}}, sockets: {{west: c.other}}}}
    - {{region: {{x: [1, -2], y: [1, -1]}}, source: p.s, sockets: &both {{west: c.other, east: c.own}}}}
    - {{region: {{x: [1, 3], y: 0}}, source: p.s, sockets: *both}}
    - {{region: {{x: 4, y: 0}}, source: p.s, sockets: *both, constants: {0}}}
    - {{region: {{x: [5, -2], y: 0}}, source: p.s, sockets: *both}}
)",
                       constants, filter);
  };
  // The PEs from (0, 0) to (4, 0) are 5% of all.
  folder.write("p.yaml", platform("{SLOW: 1}", ""));
  Json paths = paths_of("p.yaml");
  BOOST_TEST(paths["interpreted"].get<double>() == 0.01, boost::test_tools::tolerance(0.02));
  BOOST_TEST(paths["eager"].get<double>() == 0.04, boost::test_tools::tolerance(0.02));

  folder.write("p.yaml", platform("{}", ", filter: {kind: counter, period: 1, first: 0, last: 0}"));
  paths = paths_of("p.yaml");
  BOOST_TEST(paths["eager"].get<double>() == 0.05, boost::test_tools::tolerance(0.02));
}

BOOST_AUTO_TEST_CASE(a_lone_core_is_interpreted_once_recording_does_not_pay) {
  folder.write("p.s", "li r1, 500000\nloop: djnz r1, loop\nhalt");
  folder.write("p.yaml", "program: {name: custom, place: [{source: p.s}]}");
  BOOST_TEST(paths_of("p.yaml --set grid.width=1 --set grid.height=1")["interpreted"] > 0.5);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
