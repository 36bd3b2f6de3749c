#include <boost/test/unit_test.hpp>

#include "models/engines/fast/fast_wafer.hpp"
#include "models/engines/reference/reference.hpp"
#include "models/wafer/profiler.hpp"
#include "tests/models/engines/comparison/contenders.hpp"
#include "tests/models/engines/comparison/difference.hpp"

namespace wse::test {

/// `compare_engines` runs any number.
constexpr std::uint64_t quick_cases = 40;

namespace {

/// Gives the share of all PE-cycles that the fast engine has interpreted.
double check_agreement(Features features, std::uint64_t cases) {
  PathUsage usage;
  for (std::uint64_t seed = 0; seed < cases; ++seed) {
    const RandomCase random =
        random_case(seed, seed % 2 == 0 ? features : features | Features{Feature::shared_programs});
    const Expectation expected(random);
    for (const Contender& contender : contenders()) {
      BOOST_TEST(
          (contender.elaborates ? "" : disagreement(contender, random, expected).value_or("")) ==
          "");
    }
    const PathUsage paths = *run_on_fast_engine(random.image, {.limit = random_case_limit}).paths;
    for (const Path path : all_paths) {
      usage.pe_cycles[path] += paths.pe_cycles[path];
    }
  }
  return usage.share_of(Path::interpreted);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(engines)

BOOST_AUTO_TEST_CASE(agree_with_the_reference_on_random_cases) {
  for (std::uint64_t seed = 0; seed < quick_cases; ++seed) {
    const RandomCase random = random_case(seed);
    const Expectation expected(random);
    for (const Contender& contender : contenders()) {
      BOOST_TEST(disagreement(contender, random, expected).value_or("") == "");
    }
  }
}

BOOST_AUTO_TEST_CASE(agree_on_tasks_that_stay_on_traces) {
  BOOST_TEST(check_agreement({Feature::tasks, Feature::multicast}, 16) < 0.01);
}

BOOST_AUTO_TEST_CASE(agree_on_microthreads_that_mostly_stay_on_traces) {
  BOOST_TEST(check_agreement({Feature::microthreads, Feature::tasks, Feature::contention}, 16) <
             0.3);
}

BOOST_AUTO_TEST_CASE(agree_on_counters_that_are_foreseen) {
  BOOST_TEST(check_agreement({Feature::microthreads, Feature::many_rounds}, 12) < 0.7);
}

BOOST_AUTO_TEST_CASE(agree_on_cores_that_leave_their_traces_and_go_back) {
  const double interpreted = check_agreement({Feature::microthreads, Feature::fifos}, 12);
  BOOST_TEST((interpreted > 0.05 && interpreted < 0.8));
}

BOOST_AUTO_TEST_CASE(agree_on_long_control_wavelets_and_on_routers_that_cores_set) {
  constexpr Features settings{Feature::long_control, Feature::router_settings, Feature::switches,
                              Feature::multicast};
  // Only a case that need not finish has colors that a wavelet tears down.
  constexpr Features with_teardowns = settings | Features{Feature::mismatch};
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const RandomCase random = random_case(seed, seed < 12 ? settings : with_teardowns);
    const Expectation expected(random);
    for (const Contender& contender : contenders()) {
      BOOST_TEST(disagreement(contender, random, expected).value_or("") == "");
    }
  }
}

BOOST_AUTO_TEST_CASE(agree_on_grids_of_several_full_blocks) {
  constexpr Features large{Feature::full_blocks, Feature::shared_programs, Feature::background};
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    const Image image = random_case(seed, large).image;
    BOOST_TEST(image.tiles.size() > 2048U);
    // Early, so that many cores are part-way through their code.
    const Cycle limit{150};
    const Outcome expected = run_on_reference(image, limit);
    for (const FastOptions& options : {FastOptions{.threads = 2}, in_any_order(image)}) {
      FastWafer wafer(image, options);
      wafer.run_until(limit);
      const Outcome outcome = std::move(wafer).outcome();
      BOOST_TEST(first_difference(image, expected, outcome).value_or("") == "");
    }
  }
}

BOOST_AUTO_TEST_CASE(agree_where_the_timing_repeats_itself_on_the_profile_too) {
  constexpr Features steady{Feature::many_rounds, Feature::multicast, Feature::contention,
                            Feature::loops_and_calls};
  Cycles cycles = 0;
  Cycles skipped = 0;
  for (std::uint64_t seed = 0; seed < quick_cases; ++seed) {
    const Image image =
        random_case(seed, seed % 2 == 0 ? steady : steady | Features{Feature::shared_programs})
            .image;
    FastOptions options = always_fast_forwarding(image);
    options.profile = seed % 4 < 2;
    FastWafer wafer(image, options);
    wafer.run_until(random_case_limit);
    skipped += options.profile ? wafer.cycles_skipped() : 0;

    Profiler profiler(image);
    Outcome expected = run_on_reference(image, random_case_limit, &profiler);
    expected.profile = profiler.profile();
    cycles += options.profile ? expected.cycles : 0;
    const Outcome outcome = std::move(wafer).outcome();
    BOOST_TEST(first_difference(image, expected, outcome).value_or("") == "", "seed " << seed);
  }
  BOOST_TEST(skipped > cycles / 20);
}

BOOST_AUTO_TEST_CASE(stop_every_tile_at_one_cycle_when_interrupted) {
  int interrupted = 0;
  for (std::uint64_t seed = 0; seed < quick_cases; ++seed) {
    const Image image = random_image(seed);
    const auto keep_going = [](Cycle reached) { return reached < Cycle{150}; };
    FastWafer wafer(image, {.keep_going = keep_going, .round_cycles = 50});
    wafer.run_until(random_case_limit);
    Outcome outcome = std::move(wafer).outcome();
    if (outcome.ending == Ending::interrupted) {
      ++interrupted;
      outcome.ending = Ending::cycle_limit;
      const Outcome expected = run_on_reference(image, Cycle{outcome.cycles});
      BOOST_TEST(first_difference(image, expected, outcome).value_or("") == "", "seed " << seed);
    }
  }
  BOOST_TEST(interrupted > 10);
}

BOOST_AUTO_TEST_CASE(count_every_cycle_once_however_a_run_ends) {
  for (std::uint64_t seed = 0; seed < quick_cases; ++seed) {
    const Outcome outcome = run_on_reference(random_image(seed), random_case_limit);
    for (const TileOutcome& tile : outcome.tiles) {
      const Cycles counted = tile.counters.busy + tile.counters.total_stalled();
      BOOST_REQUIRE_EQUAL(counted,
                          tile.core.state == CoreStatus::State::absent ? 0 : outcome.cycles);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
