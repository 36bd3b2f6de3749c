#include "tests/programs/qcd/gauge_writer.hpp"
#include "tests/support/command_fixture.hpp"
#include "tests/support/dice.hpp"

namespace wse::test {
namespace {

struct QcdFixture : CommandFixture {
  /// `keys` go under `program`, and `rest` after it. Gives the exit code.
  int attempt(std::string_view keys, std::string_view rest = "") {
    folder.write("p.yaml", fmt::format("program: {{name: qcd, {}}}\n{}\n", keys, rest));
    return wsesim("run p.yaml --threads 1 --json --out out");
  }

  /// The run must match its reference. Gives its metrics.
  Json run(std::string_view keys, std::string_view rest = "") {
    const int status = attempt(keys, rest);
    BOOST_TEST_REQUIRE(status == 0, keys << "\n" << rest << "\n" << err << out.substr(0, 1000));
    return report()["metrics"];
  }

  std::vector<double> correlator() const {
    std::istringstream lines(folder.read("out/pion.csv"));
    std::vector<double> values;
    std::string line;
    for (std::getline(lines, line); std::getline(lines, line);) {
      values.push_back(std::stod(line.substr(line.find(',') + 1)));
    }
    return values;
  }

  std::string refusal(std::string_view keys, std::string_view rest = "") {
    return attempt(keys, rest) == 2 ? err : "accepted";
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(qcd_on_the_wafer, QcdFixture)

BOOST_AUTO_TEST_CASE(the_operator_is_right_on_any_lattice_grid_and_chip) {
  Dice dice(1);
  for (int round = 0; round < 10; ++round) {
    std::array extents{dice.pick({2, 4}), dice.pick({2, 4}), dice.pick({4, 6}), dice.pick({6, 10})};
    const int width = extents[2] / dice.pick({1, 2, 2, extents[2] == 4 ? 4 : 3});
    const int height = extents[3] / dice.pick({1, 2});
    // The axes that are spread keep their order.
    std::rotate(extents.begin(), extents.begin() + 2, extents.begin() + dice.between(2, 4));
    const bool keeps_order = extents[3] > 4 || std::ranges::count(extents, 4) < 2;
    run(fmt::format("task: hop, lattice: [{}, {}, {}, {}], seed: {}, time_boundary: {}", extents[0],
                    extents[1], extents[2], extents[3], round,
                    dice.pick({"periodic", "antiperiodic"})),
        fmt::format("grid: {}\ntopology: {{wrap_x: {}, wrap_y: {}}}\n"
                    "chip: {{base: {}, memory_bytes: 131072, router_buffer_wavelets: {}}}",
                    keeps_order ? fmt::format("{{width: {}, height: {}}}", width, height) : "{}",
                    dice.chance(50), dice.chance(50), dice.pick({"wse2", "wse3"}),
                    dice.between(1, 4)));
  }
}

BOOST_AUTO_TEST_CASE(one_pe_can_hold_a_whole_lattice) {
  BOOST_TEST(run("lattice: [2, 2, 2, 2]")["converged"] == true);
  BOOST_TEST(mentions(folder.read("out/solution.csv"), "x,y,z,t,spin,colour,re,im\n0,0,0,0,0,0,"));
}

BOOST_AUTO_TEST_CASE(a_mesh_and_a_torus_give_the_same_bits) {
  const std::string keys = "lattice: [2, 2, 6, 10], tolerance: 1e-3";
  const std::string grid = "grid: {width: 6, height: 5}\n";
  run(keys, grid);
  const std::string on_a_mesh = folder.read("out/solution.csv");
  const std::int64_t mesh_cycles = report()["cycles"];
  run(keys, grid + "topology: {wrap_x: true, wrap_y: true}");
  BOOST_TEST((folder.read("out/solution.csv") == on_a_mesh));
  BOOST_TEST(report()["cycles"] < mesh_cycles);
}

// The values are sums over the lattice's momenta.
BOOST_AUTO_TEST_CASE(unit_links_in_any_gauge_give_the_free_pion) {
  folder.write("g.ildg", ildg_file(gauge_transformed(qcd::unit_links({{4, 4, 4, 8}}), 1)));
  run("task: pion, gauge: g.ildg, kappa: 0.11");
  const std::vector expected{14.37534936,   0.7760465713,  0.1734159181, 0.06910494162,
                             0.04755592805, 0.06910494162, 0.1734159181, 0.7760465713};
  BOOST_TEST(correlator() == expected, boost::test_tools::tolerance(2e-5)
                                           << boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(the_correlator_is_resolved_far_below_the_tolerance) {
  const std::string keys = "task: pion, lattice: [2, 2, 2, 12], kappa: 0.05, tolerance: ";
  run(keys + "1e-12");
  const double exact = correlator().at(6);
  run(keys + "1e-2");
  BOOST_TEST(exact < 1e-8);
  BOOST_TEST(correlator().at(6) / exact == 1.0, boost::test_tools::tolerance(1e-3));
}

BOOST_AUTO_TEST_CASE(the_operator_reaches_half_of_the_peak_and_the_solver_two_fifths) {
  const Json metrics = run("tolerance: 1e-2");
  BOOST_TEST(metrics["operator_percent_of_peak"].get<double>() > 50);
  BOOST_TEST(metrics["percent_of_peak"].get<double>() > 40);
  BOOST_TEST(metrics["percent_of_peak"] < metrics["operator_percent_of_peak"]);
}

BOOST_AUTO_TEST_CASE(slow_links_hide_behind_the_work_on_whole_axes) {
  const double near = run("task: hop")["cycles_per_site"];
  const double far =
      run("task: hop",
          "chip: {base: wse3, hop_cycles: 30, router_buffer_wavelets: 60}")["cycles_per_site"];
  BOOST_TEST(far < 1.005 * near);
}

BOOST_AUTO_TEST_CASE(a_solver_that_falls_short_says_so) {
  BOOST_TEST(run("lattice: [2, 2, 2, 4], max_iterations: 2")["converged"] == false);
  BOOST_TEST(mentions(err, "after 2 iterations"));
  run("lattice: [2, 2, 2, 4], links: unit, kappa: 0.125, time_boundary: periodic");
  BOOST_TEST(mentions(err, "nearly singular"));
}

BOOST_AUTO_TEST_CASE(what_does_not_fit_is_refused_with_what_would) {
  BOOST_TEST(mentions(refusal("lattice: [16, 16, 16, 32]"), "holds about 64 sites"));
  BOOST_TEST(mentions(err, "they have 16 x 16"));
  BOOST_TEST(mentions(refusal("task: hop", "grid: {width: 1, height: 1}"),
                      "gives each 512; a grid of 4 x 8 would give each 16"));
  BOOST_TEST(mentions(refusal("task: hop", "grid: {height: 3}"), "along t: it can be 1, 2, 4, 8"));
  BOOST_TEST(mentions(refusal("task: hop", "chip: {base: wse3, microthreads: 4}"), "microthreads"));
  BOOST_TEST(mentions(refusal("lattice: [4, 4, 4, 5]"), "four even numbers"));
  BOOST_TEST(mentions(refusal("gauge: g, seed: 1"), "'seed' cannot stand beside 'gauge'"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
