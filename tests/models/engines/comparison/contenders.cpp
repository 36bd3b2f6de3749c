#include "tests/models/engines/comparison/contenders.hpp"

#include <fmt/core.h>

#include <array>
#include <sstream>

#include "models/checkpoint/checkpoint.hpp"
#include "models/engines/fast/fast_wafer.hpp"
#include "models/engines/reference/reference.hpp"
#include "models/engines/systemc/run.hpp"
#include "models/wafer/profiler.hpp"
#include "tests/models/engines/comparison/difference.hpp"
#include "tests/support/child.hpp"
#include "tests/support/dice.hpp"

namespace wse::test {

namespace {

using Difference = std::optional<std::string>;

template <FastOptions (*options_for)(const Image&)>
std::unique_ptr<Simulation> begin_fast(const Image& image, const WaferState* start) {
  FastOptions options = options_for(image);
  // The reference engine's covers the whole run.
  options.profile = start == nullptr && (image.tiles.size() + options.round_cycles) % 3 == 0;
  return std::make_unique<FastWafer>(image, options, start);
}

/// Tiny grids would soon give up their traces, and leave those untested.
constexpr std::int64_t endless_allowance = std::int64_t{1} << 50;

FastOptions as_usual(const Image& /*image*/) {
  return {};
}

/// As a co-simulation or a debugger drives it: in short stages, now and then with a look at its
/// state.
class InStages : public FastWafer {
 public:
  InStages(const Image& image, const WaferState* start)
      : FastWafer(image,
                  image.tiles.size() % 2 == 0 ? FastOptions{} : always_fast_forwarding(image),
                  start) {}

  void run_until(Cycle limit) override {
    for (int stage = 1; reached() < limit && !has_ended(); ++stage) {
      FastWafer::run_until(std::min(reached() + 1 + number(reached()) / 8, limit));
      if (stage % 8 == 0) {
        state();
      }
    }
  }
};

WaferState through_checkpoint(const Image& image, const WaferState& state) {
  std::stringstream file;
  write_checkpoint(file, image, state);
  return read_checkpoint(file, image, "checkpoint").state;
}

/// Has `compare` look at a fresh run of the contender.
Difference in_new_run(const Contender& contender, const Image& image, const WaferState* start,
                      const std::function<Difference(Simulation&)>& compare) {
  const auto run = [&] { return compare(*contender.begin(image, start)).value_or(""); };
  const std::string difference = contender.elaborates ? in_child(run) : run();
  return difference.empty() ? Difference() : difference;
}

}  // namespace

FastOptions in_small_pieces(const Image& image) {
  constexpr std::array row_bits{64, 255, 509, 511, 700};
  constexpr std::array threads{2, 3, 2, 5};
  const std::size_t variety = image.tiles.size() + image.chip.hop_cycles;
  return {.threads = threads[variety / row_bits.size() % threads.size()],
          .round_cycles = static_cast<Cycles>(1 + variety % 7),
          .epoch_cycles = 97,
          .kept_payloads = variety % 3 == 0 ? FastOptions{}.kept_payloads : 0,
          .least_skip_cycles = 1,
          .largest_eager_share = variety % 5 == 0 ? 0.5 : 1,
          .row_bits = row_bits[variety % row_bits.size()],
          // With less for each tile, a large grid would do nothing but record its traces again.
          .trace_growth_bytes = std::max<std::size_t>(20'000, 500 * image.tiles.size()),
          .most_trace_bytes = variety % 11 == 0 ? 100'000 : FastOptions{}.most_trace_bytes,
          .recording_allowance = endless_allowance,
          .shuffle_seed = variety % 2 == 0 ? std::optional<std::uint32_t>(variety) : std::nullopt};
}

FastOptions in_any_order(const Image& image) {
  const std::size_t variety = image.tiles.size() + image.chip.hop_cycles;
  return {.threads = static_cast<int>(1 + variety % 4),
          .epoch_host_cost = 1 + variety % 5 * 300,
          .recording_allowance = variety % 3 == 0 ? 0 : FastOptions{}.recording_allowance,
          .shuffle_seed = variety};
}

FastOptions always_fast_forwarding(const Image& image) {
  const std::size_t variety = image.tiles.size() + image.chip.hop_cycles;
  return {.threads = variety % 4 == 1 ? 2 : 1,
          .round_cycles = static_cast<Cycles>(2 + variety % 5 * 9),
          .epoch_cycles = variety % 3 == 0 ? 1500 : FastOptions{}.epoch_cycles,
          .least_skip_cycles = 1,
          .largest_eager_share = 1,
          .row_bits = variety % 2 == 0 ? 0 : 333,
          .recording_allowance = endless_allowance};
}

std::span<const Contender> contenders() {
  static const std::array table{
      Contender{"fast", begin_fast<as_usual>},
      Contender{"fast_in_small_pieces", begin_fast<in_small_pieces>},
      Contender{"fast_always_fast_forwarding", begin_fast<always_fast_forwarding>},
      Contender{"fast_in_any_order", begin_fast<in_any_order>},
      Contender{"fast_in_stages",
                [](const Image& image, const WaferState* start) {
                  return std::make_unique<InStages>(image, start);
                }},
      Contender{"modules",
                [](const Image& image, const WaferState* start) {
                  return simulate_on_modules(image, {.start = start});
                },
                /*elaborates=*/true},
  };
  return table;
}

Expectation::Expectation(const RandomCase& random) {
  Profiler whole_profiler(random.image);
  ReferenceWafer whole(random.image, nullptr, &whole_profiler);
  whole.run_until(random_case_limit);
  last_state = whole.state();
  at_end = std::move(whole).outcome();
  at_end.profile = whole_profiler.profile();

  // Some limits fall just before or after the end, where the rules of ending meet.
  Dice dice(random.seed);
  const auto cycles = static_cast<int>(at_end.cycles);
  limit =
      Cycle{dice.chance(25) ? std::max(cycles + dice.between(-3, 8), 1) : dice.between(1, cycles)};
  limit = std::min(limit, random_case_limit);
  Profiler part_profiler(random.image);
  ReferenceWafer part(random.image, nullptr, &part_profiler);
  part.run_until(limit);
  state_at_limit = part.state();
  at_limit = std::move(part).outcome();
  at_limit.profile = part_profiler.profile();
}

std::optional<std::string> disagreement(const Contender& contender, const RandomCase& random,
                                        const Expectation& expected) {
  const Image& image = random.image;
  const auto stop_at_limit = [&](Simulation& run) {
    run.run_until(expected.limit);
    return first_difference(image, expected.at_limit, std::move(run).outcome());
  };
  const auto look_and_go_on = [&](Simulation& run) {
    run.run_until(expected.limit);
    if (Difference difference = first_difference(expected.state_at_limit, run.state())) {
      return difference;
    }
    run.run_until(random_case_limit);
    if (Difference difference = first_difference(expected.last_state, run.state())) {
      return difference;
    }
    return first_difference(image, expected.at_end, std::move(run).outcome());
  };

  const auto named = [&](std::string_view run, const std::string& difference) {
    return fmt::format("seed {} on {}, {} cycle {}: {}", random.seed, contender.name, run,
                       number(expected.limit), difference);
  };
  if (const Difference difference = in_new_run(contender, image, nullptr, stop_at_limit)) {
    return named("stopped at", *difference);
  }
  if (const Difference difference = in_new_run(contender, image, nullptr, look_and_go_on)) {
    return named("with a pause at", *difference);
  }
  const WaferState restored = through_checkpoint(image, expected.state_at_limit);
  if (const Difference difference = in_new_run(contender, image, &restored, look_and_go_on)) {
    return named("taken up at", *difference);
  }
  return std::nullopt;
}

std::optional<std::string> find_first_difference(const Contender& contender, const Image& image,
                                                 Cycle limit) {
  WaferState last_equal = ReferenceWafer(image).state();
  Difference earliest;
  for (Cycle probe{1}; probe > last_equal.now;) {
    ReferenceWafer reference(image, &last_equal);
    reference.run_until(probe);
    WaferState expected = reference.state();
    Difference difference = in_new_run(contender, image, nullptr, [&](Simulation& run) {
      run.run_until(probe);
      return first_difference(expected, run.state());
    });
    if (difference) {
      earliest = std::move(difference);
      limit = probe;
    } else if (reference.has_ended() || probe == limit) {
      break;
    } else {
      last_equal = std::move(expected);
    }
    probe = earliest ? last_equal.now + (limit - last_equal.now) / 2
                     : std::min(probe + number(probe), limit);
  }
  return earliest;
}

}  // namespace wse::test
