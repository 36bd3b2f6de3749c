#include "tests/models/engines/comparison/random_case.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <map>
#include <set>

#include "models/engines/fast/fast_wafer.hpp"
#include "models/engines/reference/reference.hpp"
#include "models/isa/instruction.hpp"
#include "models/wafer/losses.hpp"
#include "tests/models/engines/comparison/difference.hpp"

namespace wse::test {
namespace {

constexpr Features mistakes{Feature::mismatch, Feature::fault};

/// A long chain of PEs needs more than the usual limit, and many rounds need too long to try.
bool finishes(const RandomCase& random, const Outcome& outcome) {
  if (outcome.ending != Ending::cycle_limit) {
    return outcome.ending == Ending::finished;
  }
  return random.features.contains(Feature::many_rounds) ||
         run_on_fast_engine(random.image, {.limit = Cycle{1'000'000}}).ending == Ending::finished;
}

/// What a range of seeds gives.
struct Census {
  std::map<Ending, int> endings;
  std::map<Feature, int> features;
  std::map<Stall, int> stalls;
  std::set<const InstructionSpec*> instructions;
  int plain = 0;
  int with_one_exotic_feature = 0;
  int with_hundreds_of_wavelets = 0;

  void add(const RandomCase& random, const Outcome& outcome) {
    ++endings[outcome.ending];
    for (const Feature feature : random.features) {
      ++features[feature];
    }
    const Counters total = total_counters(outcome);
    for (const Stall cause : all_stall_causes) {
      stalls[cause] += total.stalled[cause] > 0 ? 1 : 0;
    }
    plain += (random.features & exotic_features).empty() ? 1 : 0;
    with_one_exotic_feature += (random.features & exotic_features).size() == 1 ? 1 : 0;
    with_hundreds_of_wavelets += total.wavelets_sent >= 200 ? 1 : 0;
    for (const TileImage& tile : random.image.tiles) {
      for (Address pc = 0; tile.executable && pc < tile.executable->code_bytes;
           pc += instruction_bytes) {
        instructions.insert(
            decode(tile.memory->load(pc, instruction_bytes)).value_or(Instruction{}).spec);
      }
    }
  }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(random_cases)

BOOST_AUTO_TEST_CASE(have_a_healthy_mix_of_features_and_endings) {
  constexpr int cases = 200;
  Census census;
  for (std::uint64_t seed = 0; seed < cases; ++seed) {
    const RandomCase random = random_case(seed);
    const Outcome outcome = run_on_reference(random.image, random_case_limit);
    census.add(random, outcome);
    // Background cores may stop short of what they were sent, or be stopped.
    const bool may_strand = !(random.features & (mistakes | Features{Feature::background})).empty();
    for (const std::string& loss : describe_losses(random.image, outcome)) {
      BOOST_TEST((may_strand || loss.find("FIFO") != std::string::npos),
                 "seed " << seed << ": " << loss);
    }
    BOOST_TEST((finishes(random, outcome) || !(random.features & mistakes).empty()),
               "seed " << seed << " must finish");
  }

  BOOST_TEST(census.endings[Ending::finished] > cases * 2 / 3);
  BOOST_TEST(census.endings[Ending::deadlock] > cases / 40);
  BOOST_TEST(census.endings[Ending::fault] > cases / 40);
  BOOST_TEST(census.plain > cases * 2 / 5);
  BOOST_TEST(census.with_one_exotic_feature > cases / 6);
  BOOST_TEST(census.with_hundreds_of_wavelets > cases * 3 / 5);
  BOOST_TEST(census.stalls[Stall::output_full] > cases / 2);
  BOOST_TEST(census.instructions.size() == instruction_table().size());
  for (const Feature feature : all_features) {
    BOOST_TEST(census.features[feature] > cases / 20, name_of(feature) << " is rare");
  }
  for (const Stall cause : all_stall_causes) {
    // Microthreads here wait for the fabric, and a wait for them then counts under that.
    BOOST_TEST((census.stalls[cause] > 0 || cause == Stall::microthread),
               "no stall for " << name_of(cause));
  }
}

BOOST_AUTO_TEST_CASE(depend_on_the_seed_alone) {
  BOOST_TEST(to_string(random_case(1)) == to_string(random_case(1)));
  BOOST_TEST((random_case(1).sources != random_case(2).sources));
}

BOOST_AUTO_TEST_CASE(show_an_error_of_one_cycle_in_any_latency) {
  for (int Chip::*const latency : std::initializer_list<int Chip::*>{
           &Chip::hop_cycles, &Chip::ramp_out_cycles, &Chip::ramp_in_cycles,
           &Chip::ramp_credit_cycles, &Chip::route_write_cycles, &Chip::integer_latency_cycles,
           &Chip::fp_latency_cycles, &Chip::dot_drain_cycles, &Chip::divide_cycles,
           &Chip::descriptor_load_cycles, &Chip::branch_taken_cycles,
           &Chip::branch_not_taken_cycles, &Chip::jump_cycles, &Chip::task_switch_cycles}) {
    bool shows = false;
    for (std::uint64_t seed = 0; seed < 100 && !shows; ++seed) {
      const Image image = random_image(seed);
      Image planted = image;
      ++(planted.chip.*latency);
      shows = first_difference(image, run_on_reference(image, random_case_limit),
                               run_on_reference(planted, random_case_limit))
                  .has_value();
    }
    BOOST_TEST(shows);
  }
}

BOOST_AUTO_TEST_CASE(a_difference_is_named) {
  const Image image = random_case(1, {}).image;
  const Outcome outcome = run_on_reference(image);
  const auto difference_after = [&](const auto& change) {
    Outcome changed = outcome;
    change(changed);
    return first_difference(image, outcome, changed).value_or("");
  };
  BOOST_TEST(difference_after([](Outcome&) {}) == "");
  BOOST_TEST(difference_after([](Outcome& o) { o.ending = Ending::cycle_limit; }) ==
             "expected 'ending finished', found 'ending cycle_limit'");
  BOOST_TEST(difference_after([](Outcome& o) {
               o.tiles[0].memory.store(0xbffc, 4, 5);
             }).ends_with("expected 0x00000000 at address 0xbffc, found 0x00000005"));
  BOOST_TEST(difference_after([](Outcome& o) {
               ++o.tiles[0].counters.stalled[Stall::idle];
             }).ends_with("found 'stalled for idle 1'"));
  BOOST_TEST(difference_after([](Outcome& o) {
               o.tiles[0].colors.emplace_back();
             }).find("found 'color 0") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
