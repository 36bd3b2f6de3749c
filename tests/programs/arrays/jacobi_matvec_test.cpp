#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "models/engines/reference/reference.hpp"
#include "platforms/config/chip_profile.hpp"
#include "platforms/config/yaml_keys.hpp"
#include "programs/cg/cg.hpp"
#include "programs/jacobi/jacobi.hpp"
#include "programs/matmul/matmul.hpp"
#include "programs/matvec/matvec.hpp"
#include "toolchain/layout/symbols.hpp"

namespace wse::test {
namespace {

constexpr std::array<std::pair<int, int>, 5> grid_shapes{{{1, 1}, {1, 3}, {2, 1}, {2, 2}, {4, 3}}};

/// Queues and buffers hold one wavelet, where a careless protocol deadlocks.
Chip cramped_chip() {
  Chip chip = builtin_chip("wse3");
  chip.router_buffer_wavelets = 1;
  chip.input_queue_wavelets.assign(max_queues, 1);
  chip.output_queue_wavelets.assign(max_queues, 1);
  return chip;
}

struct ExampleRun {
  ExampleRun(ConfigureWorkload configure, std::pair<int, int> shape, const std::string& program) {
    const Origin origin{"p.yaml"};
    const std::string grid =
        fmt::format("grid: {{width: {}, height: {}}}", shape.first, shape.second);
    Reading reading;
    YamlKeys platform({"platform", parse_yaml(grid, origin)}, reading);
    YamlKeys keys({"program", parse_yaml(program, origin)}, reading);
    workload = configure(cramped_chip(), platform, keys);
    image = workload->build();
    outcome = run_on_reference(image);
    BOOST_REQUIRE(outcome.ending == Ending::finished);
  }

  bool matches() const { return workload->check(image, outcome, {}).matches; }
  std::string digest() const { return workload->read_results(image, outcome).digest; }

  void spoil(Coord pe, std::string_view array, int element) {
    outcome.tiles[pe].memory.store(find_symbol(image, pe, array).address + element * word_bytes,
                                   word_bytes, 0x7fc00000);
  }

  std::unique_ptr<Workload> workload;
  Image image;
  Outcome outcome;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(kernel_examples)

BOOST_AUTO_TEST_CASE(jacobi_matches_its_reference_on_every_shape_of_grid) {
  for (const auto& shape : grid_shapes) {
    for (const int block : {1, 5}) {
      BOOST_TEST(
          ExampleRun(jacobi::configure, shape, fmt::format("{{block: {}, iterations: 12}}", block))
              .matches());
    }
  }
}

BOOST_AUTO_TEST_CASE(jacobi_does_not_depend_on_how_the_plate_is_cut) {
  ExampleRun whole(jacobi::configure, {1, 1}, "{block: 6, iterations: 9}");
  BOOST_TEST(whole.digest() ==
             ExampleRun(jacobi::configure, {3, 3}, "{block: 2, iterations: 9}").digest());
  whole.spoil({0, 0}, "u", 9);
  BOOST_TEST(!whole.matches());
}

BOOST_AUTO_TEST_CASE(two_jacobi_steps_give_what_a_hand_does) {
  const ExampleRun run(jacobi::configure, {2, 1}, "{block: 1, iterations: 2}");
  constexpr int middle = 4;
  BOOST_TEST(read_floats(run.image, run.outcome, {0, 0}, "u")[middle] == 0.25F);
  BOOST_TEST(read_floats(run.image, run.outcome, {1, 0}, "u")[middle] == 0.0625F);
}

BOOST_AUTO_TEST_CASE(matvec_matches_its_reference_on_every_shape_of_grid) {
  for (const auto& shape : grid_shapes) {
    for (const char* block : {"{rows: 1, columns: 1}", "{rows: 7, columns: 12}"}) {
      ExampleRun run(matvec::configure, shape, block);
      BOOST_TEST(run.matches());
      run.spoil({shape.first - 1, 0}, "y", 0);
      BOOST_TEST(!run.matches());
    }
  }
}

BOOST_AUTO_TEST_CASE(matmul_matches_its_reference_on_square_grids) {
  for (const int side : {2, 3, 4, 5}) {
    for (const char* block : {"block: 1", "block: 5"}) {
      ExampleRun run(matmul::configure, {side, side}, block);
      BOOST_TEST(run.matches());
      run.spoil({1, side - 1}, "c", 0);
      BOOST_TEST(!run.matches());
    }
  }
  BOOST_CHECK_THROW(ExampleRun(matmul::configure, {2, 3}, "block: 1"), Refusal);
}

BOOST_AUTO_TEST_CASE(cg_matches_its_reference_on_every_shape_of_grid) {
  for (const auto& shape : grid_shapes) {
    for (const char* keys : {"{block: 1}", "{block: 3, max_iterations: 4}"}) {
      ExampleRun run(cg::configure, shape, keys);
      BOOST_TEST(run.matches());
      run.spoil({shape.first - 1, 0}, "u", 0);
      BOOST_TEST(!run.matches());
    }
  }
}

BOOST_AUTO_TEST_CASE(a_block_that_does_not_fit_is_refused_at_its_key) {
  BOOST_CHECK_EXCEPTION(ExampleRun(jacobi::configure, {1, 1}, "block: 100"), Refusal,
                        [](const Refusal& refusal) { return refusal.where().file == "p.yaml"; });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
