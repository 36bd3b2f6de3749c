#include <boost/test/unit_test.hpp>
#include <numeric>

#include "models/engines/fast/mesh/bit_layout.hpp"
#include "models/engines/fast/payloads/stream.hpp"
#include "models/engines/fast/timing/activity_hash.hpp"
#include "models/engines/fast/timing/control_tokens.hpp"
#include "models/engines/fast/timing/strips.hpp"
#include "models/engines/fast/timing/wait_log.hpp"
#include "models/engines/fast/trace/pc_spans.hpp"
#include "models/engines/fast/trace/repeat_pattern.hpp"
#include "tests/support/dice.hpp"

namespace wse::fast {
namespace {

/// A stream with its home behind it, and one reader.
struct SmallStream {
  static constexpr std::uint32_t home_words = 8;

  Reader reader{.stream = &stream, .home_mask = home_words - 1};
  Stream::Listener listener{&reader};
  Stream stream{Coord{}, Color{}, home_words, {&listener, 1}, false};
  std::array<Word, home_words> home{};
};

BOOST_AUTO_TEST_SUITE(fast_engine_parts)

BOOST_AUTO_TEST_CASE(a_stream_grows_and_shrinks_and_keeps_its_newest_payloads) {
  test::Dice dice(1);
  SmallStream small;
  SpareSlots spares;
  Word sent = 0;
  Word read = 0;
  for (int round = 0; round < 300; ++round) {
    std::vector<Word> payloads(dice.between(8, 40));
    std::iota(payloads.begin(), payloads.end(), sent);
    sent += payloads.size();
    small.stream.append(payloads, spares);

    const Word left = dice.chance(50) ? dice.between(0, 3) : small.reader.available() / 2;
    while (small.reader.available() > left) {
      for (const Word payload : small.reader.take_piece(small.reader.available() - left)) {
        BOOST_REQUIRE_EQUAL(payload, read++);
      }
    }
    small.stream.shrink(spares);
    BOOST_REQUIRE_EQUAL(small.stream.has_grown(), left > SmallStream::home_words);
    BOOST_REQUIRE_EQUAL(small.stream.at_age(SmallStream::home_words),
                        sent - SmallStream::home_words);
  }
}

BOOST_AUTO_TEST_CASE(a_control_token_comes_to_the_front_with_its_wavelet) {
  constexpr BufferId buffer = link_buffer(Port::east, 0);
  constexpr BufferId other = link_buffer(Port::east, 1);
  ControlTokens tokens;
  tokens.add(buffer, 1, {.payload = 7, .is_control = true});
  tokens.pop(other);
  BOOST_TEST(!tokens.front(buffer).has_value());
  tokens.pop(buffer);
  BOOST_TEST(tokens.front(buffer).value_or(Wavelet{}).payload == 7U);
  tokens.pop(buffer);
  BOOST_TEST(!tokens.any_in(buffer));
}

BOOST_AUTO_TEST_CASE(the_activity_hash_finds_the_shortest_period) {
  constexpr Cycles round = 50;
  ActivityHash hash(2, round);
  for (Cycle start{0}; start < Cycle{200}; start = start + round) {
    hash.begin_round(start);
    for (Cycle now = start; now < start + round; now = now + 1) {
      hash.add(static_cast<int>(number(now) % 2), now,
               now < Cycle{60} ? number(now) : number(now) % 17);
    }
    hash.end_round(start + round);
  }
  BOOST_TEST(hash.period(100).value_or(0) == 17);
  BOOST_TEST(!hash.period(150).has_value());
}

BOOST_AUTO_TEST_CASE(a_loop_of_sync_points_gives_a_pattern_and_runs) {
  std::vector<SyncPoint> points;
  for (int round = 0; round < 6; ++round) {
    points.push_back({.gap = 5, .queue = input_queue(0)});
    points.push_back({.gap = 2, .queue = output_queue(1), .actions = {SyncAction::compute}});
  }
  const RepeatPattern expected{{output_queue(1), input_queue(0), 5},
                               {input_queue(0), output_queue(1), 2}};
  BOOST_TEST((find_repeat_pattern(points) == expected));
  BOOST_TEST(points.front().run == 11);
  BOOST_TEST(points.front().eager_run == 1);
  BOOST_TEST(points.back().run == 0);

  points.resize(4);
  BOOST_TEST(find_repeat_pattern(points).empty());
}

BOOST_AUTO_TEST_CASE(rows_are_spread_until_each_thread_has_equally_many_blocks) {
  BOOST_TEST(balanced_row_bits({0, 0, 48, 48}, 2) == 4 * block_tiles / 48);
  BOOST_TEST(balanced_row_bits({0, 0, 48, 48}, 1) == 48);
  BOOST_TEST(balanced_row_bits({0, 0, 64, 64}, 2) == 64);
  BOOST_TEST(balanced_row_bits({0, 0, 10, 10}, 8) == 10);
  BOOST_TEST(balanced_row_bits({0, 0, 700, 3}, 2) == 700);
}

BOOST_AUTO_TEST_CASE(each_tile_is_listed_once_and_with_its_own_block) {
  Chip chip;
  constexpr Area area{-1, 2, 45, 51};
  for (const bool is_folded : {false, true}) {
    chip.floorplan.wrap.y = is_folded;
    const BitLayout layout(Topology(chip, area), 70);
    Grid<int> visits(area);
    for (std::size_t block = 0; block < layout.block_count(); ++block) {
      layout.for_each_tile_of(block, [&](Coord at) {
        BOOST_REQUIRE_EQUAL(layout.bit_of(at) / block_tiles, block);
        ++visits[at];
      });
    }
    BOOST_TEST(std::ranges::count(visits, 1) == area.size());
  }
}

BOOST_AUTO_TEST_CASE(short_counts_have_no_room_for_what_would_overflow_them) {
  const TraceCounters trace(Counters{.busy = 3, .flops = 30'000});
  TraceCounters sum;
  sum += trace;
  BOOST_REQUIRE(sum.has_room_for(trace));
  sum += trace;
  BOOST_TEST(!sum.has_room_for(trace));

  Counters full{.busy = 1};
  sum.empty_into(full);
  BOOST_TEST((full == Counters{.busy = 7, .flops = 60'000}));
  BOOST_TEST(sum.has_room_for(trace));
  BOOST_TEST(!sum.has_room_for(TraceCounters(Counters{.flops = 65'536 + 1})));
}

BOOST_AUTO_TEST_CASE(each_beat_finds_its_instruction_and_the_busy_beats_before_it) {
  for (const int longest : {1, 3, 200}) {
    test::Dice dice(longest);
    PcSpans spans;
    std::vector<Address> pcs;
    std::vector<int> busy_before{0};
    while (pcs.size() < 1000) {
      const auto pc = static_cast<Address>(4 * dice.between(0, 5));
      const bool is_busy = dice.chance(60);
      const int length = dice.between(1, longest);
      spans.add(pc, is_busy ? std::nullopt : std::optional(Stall::branch), length);
      for (int beat = 0; beat < length; ++beat) {
        pcs.push_back(pc);
        busy_before.push_back(busy_before.back() + (is_busy ? 1 : 0));
      }
    }
    pcs.push_back(pcs.back());
    for (std::int32_t beat = 0; beat < std::ssize(pcs); ++beat) {
      BOOST_REQUIRE_EQUAL(spans.at(beat).pc, pcs[beat]);
      BOOST_REQUIRE_EQUAL(spans.busy_within(beat), busy_before[beat]);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_log_gives_each_core_its_waits_in_order) {
  constexpr unsigned last = block_tiles - 1;
  WaitLog log(Cycle{100});
  log.add(last, Cycle{101}, Cycle{102}, Stall::idle);
  log.add(0, Cycle{101}, Cycle{103}, Stall::input_empty);
  log.add(last, Cycle{105}, Cycle{109}, Stall::output_full);
  log.sort_by_core();
  BOOST_TEST(log.waits_of(0).size() == 1U);
  BOOST_TEST(log.waits_of(1).empty());
  BOOST_REQUIRE_EQUAL(log.waits_of(last).size(), 2U);
  BOOST_TEST(log.waits_of(last)[0].from == 1);
  BOOST_TEST(log.waits_of(last)[1].end == 9);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace wse::fast
