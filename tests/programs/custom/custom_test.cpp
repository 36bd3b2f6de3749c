#include "programs/custom/custom.hpp"

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <sstream>

#include "models/engines/reference/reference.hpp"
#include "models/wafer/loader.hpp"
#include "platforms/config/chip_profile.hpp"
#include "platforms/config/yaml_keys.hpp"
#include "programs/arrays/npy.hpp"
#include "tests/support/fixtures.hpp"
#include "toolchain/layout/symbols.hpp"

namespace wse::test {
namespace {

const std::string place_scaling = "place: [{source: code/scale.s}]\n";

/// A user's folder, with programs for a grid of 3 x 2.
struct UserFolder {
  ScratchFolder folder;
  Reading reading;
  std::unique_ptr<Workload> workload;
  Image image;
  Outcome outcome;

  UserFolder() {
    folder.write("code/arrays.s", ".array f32 x[2]\n.walk xs, x, length=2\n");
    folder.write("code/scale.s",
                 ".default SCALE = 2.0\n.include \"arrays.s\"\n"
                 "dload d0, xs\nli r1, SCALE\nfmul d0, d0, r1\nhalt\n");
    folder.write("listen.s", ".input in\n.array i32 x[2]\nhalt\n");
  }

  /// `program` is the text of that mapping.
  void load(const std::string& program) {
    const Origin origin{folder.path("p.yaml")};
    YamlKeys platform({"platform", parse_yaml("grid: {width: 3, height: 2}", origin)}, reading);
    YamlKeys keys({"program", parse_yaml(program, origin)}, reading);
    workload = custom::configure(builtin_chip("wse3"), platform, keys);
    keys.refuse_unknown_keys();
    image = workload->build();
  }

  Verdict run(const std::string& program) {
    load(program);
    outcome = run_on_reference(image);
    BOOST_REQUIRE(outcome.ending == Ending::finished);
    return workload->check(image, outcome, {});
  }

  std::vector<float> x_at(Coord at) const { return read_floats(image, outcome, at, "x"); }
  Results results() const { return workload->read_results(image, outcome); }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(custom_programs, UserFolder)

BOOST_AUTO_TEST_CASE(inputs_go_to_all_pes_or_to_each) {
  run(place_scaling +
      "inputs:\n"
      "- {array: x, values: 7}\n"
      "- {array: x, values: [1, 2], region: {x: 0}}\n"
      "- {array: x, values: [[3, 4], [5, 6]], region: {x: -1}}\n");
  BOOST_TEST(x_at({0, 1}) == (std::vector<float>{2, 4}));
  BOOST_TEST(x_at({1, 0}) == (std::vector<float>{14, 14}));
  BOOST_TEST(x_at({2, 0}) == (std::vector<float>{6, 8}));
  BOOST_TEST(x_at({2, 1}) == (std::vector<float>{10, 12}));
}

BOOST_AUTO_TEST_CASE(an_output_file_serves_as_an_input) {
  run(place_scaling + "inputs: [{array: x, values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}]\n" +
      "outputs: {doubled: {array: x}}");
  const OutputFile file = results().files.at(0);
  std::ostringstream contents;
  file.write(contents);
  BOOST_TEST(describe_shape(read_npy({file.name, contents.str()}, {}).shape) == "(2, 3, 2)");

  folder.write(file.name, contents.str());
  run(place_scaling + "inputs: [{array: x, values: doubled.npy}]");
  BOOST_TEST(x_at({0, 1}) == (std::vector<float>{28, 32}));
  BOOST_TEST(reading.inputs.digests().contains(folder.path("code/arrays.s")));
}

BOOST_AUTO_TEST_CASE(a_placements_constant_wins_over_a_common_one) {
  run("constants: {SCALE: 3}\n"
      "regions: {black: {parity: even}, white: {parity: odd}}\n"
      "place:\n"
      "- {region: black, source: code/scale.s}\n"
      "- {region: white, source: code/scale.s, constants: {SCALE: 0.5}}\n"
      "inputs: [{array: x, values: 1}]");
  BOOST_TEST(x_at({1, 1})[0] == 3.0F);
  BOOST_TEST(x_at({1, 0})[0] == 0.5F);
}

BOOST_AUTO_TEST_CASE(entries_share_a_translation_only_if_their_constants_are_the_very_same) {
  run("place:\n"
      "- {region: {x: 0}, source: code/scale.s, constants: {SCALE: 0.0}}\n"
      "- {region: {x: 1}, source: code/scale.s, constants: {SCALE: -0.0}}\n"
      "- {region: {x: 2}, source: code/scale.s, constants: {SCALE: 0.0}}\n"
      "inputs: [{array: x, values: 1}]");
  BOOST_TEST(!std::signbit(x_at({0, 0})[0]));
  BOOST_TEST(std::signbit(x_at({1, 0})[0]));
  BOOST_TEST(!std::signbit(x_at({2, 0})[0]));

  Loader loader(image);
  BOOST_TEST(loader.code_of({0, 0}) == loader.code_of({2, 0}));
  BOOST_TEST(loader.code_of({0, 0}) != loader.code_of({1, 0}));
}

BOOST_AUTO_TEST_CASE(outputs_are_held_to_their_tolerance) {
  const auto expecting = [&](const std::string& keys) {
    return run(place_scaling + "inputs: [{array: x, values: [0.1, 4]}]\noutputs: {x: {" + keys +
               "}}");
  };
  BOOST_TEST(expecting("expect: [0.2, 8]").detail == "12 values equal to the expected");
  BOOST_TEST(expecting("expect: [0.2, 9]").detail ==
             "6 of 12 values differ: x[1] on PE (0, 0) is 8, not 9");
  BOOST_TEST(expecting("expect: [0.2, 9], tolerance: 1").matches);
  BOOST_TEST(!expecting("expect: [0.2, 9], tolerance: 0.99").matches);
  BOOST_TEST(expecting("expect: [0.2, 10], relative_tolerance: 0.2").matches);
  BOOST_TEST(!expecting("expect: [0.2, 10], relative_tolerance: 0.19").matches);
}

BOOST_AUTO_TEST_CASE(no_tolerance_admits_a_nan) {
  folder.write("nan.s", ".array f32 x[1]\nfdiv r1, r0, r0\nst r1, x\nhalt");
  BOOST_TEST(!run("place: [{source: nan.s}]\noutputs: {x: {expect: 0, tolerance: 1e30}}").matches);
}

BOOST_AUTO_TEST_CASE(the_digest_follows_the_outputs_alone) {
  const auto digest = [&](const std::string& input, const std::string& scale) {
    run(place_scaling + "constants: {SCALE: " + scale + "}\ninputs: [{array: x, values: " + input +
        "}]\noutputs: {x: {}}");
    return results().digest;
  };
  BOOST_TEST(digest("2", "3") == digest("3", "2"));
  BOOST_TEST(digest("2", "3") != digest("3", "3"));
}

BOOST_AUTO_TEST_CASE(routes_take_every_option_of_a_router) {
  load(
      "colors: {link: {pair: true, number: 4}}\n"
      "place: [{source: listen.s, sockets: {in: link.other}}]\n"
      "routes:\n"
      "- region: {x: [0, 1], y: 0}\n"
      "  color: link.other\n"
      "  positions: [{from: west, to: [ramp, east]}, {from: North, to: []}]\n"
      "  start: 1\n"
      "  ring: true\n"
      "  pop: on_advance\n"
      "  swap_y: true\n"
      "  filter: {kind: counter, first: 1, last: 2, period: 5}\n");
  const ColorRouting expected{
      .positions = {{{Port::west, {Port::ramp, Port::east}}, {Port::north, {}}}},
      .position_count = 2,
      .start_position = 1,
      .ring = true,
      .pop = PopMode::on_advance,
      .swap_y = true,
      .filter = {Filter::Kind::counter, 1, 2, 5}};
  const FabricSetup& even = *image.tiles[Coord{0, 0}].fabric;
  const FabricSetup& odd = *image.tiles[Coord{1, 0}].fabric;
  BOOST_TEST((even.routing[Color{5}] == expected && even.input_queue_colors[0] == Color{5}));
  BOOST_TEST((odd.routing[Color{4}] == expected && odd.routing[Color{5}] == ColorRouting{}));
}

BOOST_AUTO_TEST_CASE(a_metric_reduces_an_array_to_one_number) {
  run(place_scaling +
      "inputs: [{array: x, values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}]\n"
      "metrics:\n"
      "  x: {reduce: sum}\n"
      "  least: {array: x, region: {y: 1}, reduce: min}\n"
      "  most: {array: x, element: 0, reduce: max}\n"
      "  mean: {array: x, reduce: mean}\n"
      "  one_value: {array: x, region: {x: 1, y: 0}, element: 1}\n"
      "  rate: {array: x, reduce: sum, rate: per_cycle}\n"
      "  cost: {array: x, reduce: sum, rate: cycles_each}\n");
  std::vector<double> values;
  for (const Metric& metric : results().metrics) {
    values.push_back(std::get<double>(metric.value));
  }
  const auto cycles = static_cast<double>(outcome.cycles);
  BOOST_TEST(values == (std::vector<double>{156, 14, 22, 13, 8, 156 / cycles, cycles / 156}));
  BOOST_TEST(results().metrics[4].name == "one_value");
  BOOST_TEST(results().metrics[4].label == "one value");
}

BOOST_AUTO_TEST_CASE(a_metric_of_integers_is_whole_and_counts_in_the_digest) {
  folder.write("keep.s", ".array i32 n[2]\nhalt\n");
  const auto digest_with = [&](const std::string& value, const std::string& rate) {
    run("place: [{source: keep.s}]\ninputs: [{array: n, values: " + value +
        "}]\nmetrics: {n: {reduce: sum, rate: " + rate + "}}");
    return results().digest;
  };
  const std::string digest = digest_with("2000000000", "none");
  BOOST_TEST(std::get<std::int64_t>(results().metrics.at(0).value) == 24'000'000'000);
  BOOST_TEST(digest_with("2000000000", "per_cycle") == digest);
  BOOST_TEST(digest_with("1", "none") != digest);
}

BOOST_AUTO_TEST_CASE(a_nan_is_not_hidden_by_a_metric) {
  run(place_scaling + "inputs: [{array: x, values: [1, .nan]}]\nmetrics: {x: {reduce: max}}");
  BOOST_TEST(results().warnings.at(0) == "the metric 'x' is nan");
}

BOOST_AUTO_TEST_CASE(mistakes_are_refused_at_their_line) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"constants: {SCAEL: 1}", "no source uses the constant 'SCAEL'; did you mean 'SCALE'?"},
      {"constants: {SCALE: big}", "'SCALE' must be a number"},
      {"regions: {all: {x: 0}}", "'all' always means the whole grid"},
      {"regions: {a: {x: [0, 3]}}", "'x' reaches outside the grid"},
      {"regions: {a: {y: [0]}}", "'y' must be a coordinate or [first, last]"},
      {"inputs: [{region: al, array: x, values: 1}]", "unknown region 'al'; did you mean 'all'?"},
      {"inputs: [{array: x, values: [1, 2, 3]}]",
       "'values' has the shape (3,), but 'x' needs (2,)"},
      {"inputs: [{array: x, region: {y: 0}, values: [[1, 2, 3], [4, 5, 6]]}]",
       "'values' has the shape (2, 3)"},
      {"inputs: [{array: x, values: [[1, 2], [3]]}]", "the items of 'values' differ in length"},
      {"inputs: [{array: x, values: 1e39}]", "1e+39 does not fit 'x'"},
      {"inputs: [{array: x, values: none.npy}]", "cannot read"},
      {"outputs: {../x: {array: x}}", "an output's name becomes a file's"},
      {"outputs: {x: {region: {x: [1, 0]}}}", "the region of 'x' has no PEs"},
      {"outputs: {x: {expcet: 1}}", "unknown key 'expcet'; did you mean 'expect'?"},
      {"metrics: {x: {}}", "the metric 'x' takes 12 values, so it needs a 'reduce'"},
      {"metrics: {x: {element: 2}}", "'element' must be a whole number from 0 to 1"},
      {"metrics: {=x: {array: x}}", "a metric's name is a letter, and then"},
      {"metrics: {flops: {array: x}}", "a metric cannot be called 'flops'"},
      {"routes: [{color: c, from: ramp, to: []}]", "the color 'c' is not declared"},
      {"routes: [{color: c, from: ramp, to: east}]\ncolors: {c: {pair: true}}", "'c' is a pair"},
      {"routes: [{color: c, from: ramp, to: east}]\ncolors: {c: {}}",
       "the route of color 10 (c) leaves"},
      {"routes: [{color: c, from: west, to: ramp}]\ncolors: {c: {}}",
       "color 10 (c) is routed to the ramp"},
  };
  for (const auto& mistake : mistakes) {
    BOOST_TEST(mentions(refusal_from([&] { load(place_scaling + mistake.first); }),
                        "p.yaml:2: " + mistake.second));
  }
}

BOOST_AUTO_TEST_CASE(an_array_must_be_the_same_all_over_its_region) {
  const auto refusal = [&](const std::string& more_places) {
    return refusal_from([&] {
      load("outputs: {x: {}}\nplace:\n- {region: {y: 0}, source: code/scale.s}\n" + more_places);
    });
  };
  BOOST_TEST(mentions(refusal(""), "no program is placed on PE (0, 1)"));
  BOOST_TEST(mentions(refusal("- {region: {y: 1}, source: listen.s}"),
                      "'x' is f32[2] in some of the region and i32[2] elsewhere"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
