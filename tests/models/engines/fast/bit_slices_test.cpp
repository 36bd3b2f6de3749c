// The bit-sliced parts of the fast engine, each against plain numbers.
#include <boost/test/unit_test.hpp>
#include <map>
#include <set>

#include "models/engines/fast/timing/stream_planes.hpp"
#include "models/fabric/link.hpp"
#include "tests/support/dice.hpp"

namespace wse::fast {
namespace {

using test::Dice;

/// At the ends of words, of vectors and of the block.
constexpr std::array<unsigned, 6> sample_bits{0, 63, 64, 255, 512, block_tiles - 1};

/// The planes of one input queue and nothing else, which the test fills and empties itself.
class QueuePlanes {
 public:
  QueuePlanes(int capacity, int latency, int credit_latency) {
    planes.ring = sender.ring = receiver.ring = {Plane::word_count, depth - 1};
    planes.log = {log_.data(), depth - 1};
    const History pushes{pushes_.front().words.data()};
    const History pops{pops_.front().words.data()};
    join(sender, pushes, pops, credit_latency);
    join(receiver, pops, pushes, latency);
    sender.digit_count = receiver.digit_count =
        Level::digits_for(capacity, least_digits(planes.kind));
    levels_.resize(2 * std::size_t(1 + sender.digit_count));
    sender.ready = levels_.front().ref();
    receiver.ready = levels_[levels_.size() / 2].ref();
    sender.fill(capacity, Plane::word_count);
    receiver.fill(0, Plane::word_count);
    planes.sending_ends[buffer] = &sender;
    planes.receiving_ends[buffer] = &receiver;
    BufferSet only;
    only.insert(buffer);
    planes.move_sources = {{planes.log, latency, {.pushed = only}},
                           {planes.log, credit_latency, {.popped = only}}};
  }

  void step(Cycle now) {
    StepEvents events;
    step_cores(planes, now, events);
  }
  void push(unsigned bit, Cycle now) const {
    sender.moves(now).set(bit);
    planes.log.at(now).pushed.insert(buffer);
  }
  void pop(unsigned bit, Cycle now) const {
    receiver.moves(now).set(bit);
    planes.log.at(now).popped.insert(buffer);
  }

  Planes planes;
  RouterOutput sender;
  BufferEnd receiver;

 private:
  static constexpr std::size_t depth = 8;
  static constexpr BufferId buffer = buffer_of(input_queue(0));

  static void join(BufferEnd& end, History own, History far, int latency) {
    end.own = own;
    end.far = {.moves = far, .latency = latency};
    end.buffer = buffer;
  }

  std::vector<Plane> levels_;
  std::array<Moves, depth> log_;
  std::array<Plane, depth> pushes_;
  std::array<Plane, depth> pops_;
};

BOOST_AUTO_TEST_SUITE(bit_slices)

BOOST_AUTO_TEST_CASE(a_plane_visits_its_bits_in_order) {
  Dice dice(1);
  for (int round = 0; round < 50; ++round) {
    Plane plane;
    std::set<unsigned> bits;
    for (int change = 0; change < round * 9; ++change) {
      const unsigned bit = dice.between(0, block_tiles - 1);
      const bool value = dice.chance(70);
      plane.assign(bit, value);
      value ? void(bits.insert(bit)) : void(bits.erase(bit));
    }
    std::vector<unsigned> visited;
    plane.for_each([&](unsigned bit) { visited.push_back(bit); });
    BOOST_TEST(visited == bits, boost::test_tools::per_element());
    BOOST_TEST(plane.any() == !bits.empty());
  }
}

BOOST_AUTO_TEST_CASE(a_set_of_buffers_holds_every_one) {
  Dice dice(2);
  BufferSet buffers;
  std::set<int> expected;
  for (int change = 0; change < 500; ++change) {
    const int index = dice.between(0, buffer_count - 1);
    const bool is_member = dice.chance(50);
    buffers.assign(static_cast<BufferId>(index), is_member);
    is_member ? void(expected.insert(index)) : void(expected.erase(index));
    std::vector<int> visited;
    for (const BufferId buffer : buffers) {
      visited.push_back(number(buffer));
    }
    BOOST_REQUIRE(std::ranges::equal(visited, expected));
  }
}

BOOST_AUTO_TEST_CASE(the_levels_of_a_buffer_follow_a_link) {
  constexpr Color color{};
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    LinkShape shape{.latency = dice.between(1, 8), .credit_latency = dice.between(1, 8)};
    shape.capacity[color] = dice.between(1, 17);
    const auto queue =
        std::make_unique<QueuePlanes>(shape.capacity[color], shape.latency, shape.credit_latency);
    std::map<unsigned, Link> links;
    for (const unsigned bit : sample_bits) {
      links.emplace(bit, shape);
    }

    const int push_chance = dice.between(20, 100);
    for (Cycle now{0}; now < Cycle{120}; now = now + 1) {
      queue->step(now);
      for (auto& [bit, link] : links) {
        const bool has_room = link.room_at(color) <= now;
        const bool has_wavelet = link.arrival_at(color) <= now;
        BOOST_REQUIRE_EQUAL(queue->sender.ready.test(bit), has_room);
        BOOST_REQUIRE_EQUAL(queue->receiver.ready.test(bit), has_wavelet);
        if (has_room && dice.chance(push_chance)) {
          link.push(color, {}, now);
          queue->push(bit, now);
        }
        if (has_wavelet && dice.chance(50)) {
          link.pop(color, now);
          queue->pop(bit, now);
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_level_reads_back_as_it_was_set) {
  for (const int capacity : {1, 2, 5, 8, 512}) {
    const auto queue = std::make_unique<QueuePlanes>(capacity, 1, 1);
    for (int level = 0; level <= capacity; ++level) {
      queue->receiver.set_level_after(7, Cycle{0}, level);
      BOOST_REQUIRE_EQUAL(queue->receiver.level_after(7, Cycle{0}), level);
      BOOST_REQUIRE_EQUAL(queue->receiver.ready.test(7), level > 0);
    }
    BOOST_TEST(queue->receiver.level_after(8, Cycle{0}) == 0);
  }
}

BOOST_AUTO_TEST_CASE(a_plane_counter_counts_up_to_its_limit) {
  Dice dice(3);
  const auto queue = std::make_unique<QueuePlanes>(1, 1, 1);
  Planes& planes = queue->planes;
  planes.has_blocked_cores = true;
  std::map<unsigned, std::uint32_t> expected;
  for (Cycles step = 0; step < PlaneCounter::most_steps; ++step) {
    for (const unsigned bit : sample_bits) {
      const bool is_blocked = bit == 0 || dice.chance(40);
      planes.blocked.assign(bit, is_blocked);
      expected[bit] += is_blocked ? 1 : 0;
    }
    queue->step(Cycle{step});
    if (step == 1000) {
      BOOST_TEST(planes.blocked_cycles.take(63) == std::exchange(expected[63], 0));
    }
  }
  const PlaneCounter::Counts counts = planes.blocked_cycles.take_all();
  for (const auto& [bit, count] : expected) {
    BOOST_TEST(counts[bit] == count);
  }
  BOOST_TEST(planes.blocked_cycles.take(0) == 0U);
}

BOOST_AUTO_TEST_CASE(a_plane_lists_the_bits_that_its_mask_has_too) {
  Dice dice(5);
  for (int round = 0; round < 200; ++round) {
    Plane plane;
    Plane mask;
    std::vector<unsigned> expected;
    const int percent = dice.pick({1, 30, 100});
    for (unsigned bit = 0; bit < small_grid_words * Plane::word_bits; ++bit) {
      plane.assign(bit, dice.chance(percent));
      mask.assign(bit, dice.chance(70));
      if (plane.test(bit) && mask.test(bit)) {
        expected.push_back(bit);
      }
    }
    std::vector<unsigned> of_small;
    std::vector<unsigned> of_whole;
    plane.for_each<small_grid_words>([&](unsigned bit) { of_small.push_back(bit); }, mask);
    plane.for_each([&](unsigned bit) { of_whole.push_back(bit); }, mask);
    BOOST_REQUIRE(of_small == expected && of_whole == expected);
  }
}

BOOST_AUTO_TEST_CASE(a_core_hears_in_which_cycles_its_microthread_had_the_slot) {
  constexpr unsigned bit = 700;
  constexpr int latency = 2;
  Dice dice(3);
  QueuePlanes queue(8, latency, 1);
  StreamPlanes streams;
  streams.grant(bit, MicrothreadId{}, {input_queue(0)}, StreamPlanes::most_quota, MicrothreadId{});
  streams.start(bit);

  // Each wavelet is taken as it arrives.
  std::vector<bool> arrivals(latency);
  for (int now = 0; now < 2 * StreamPlanes::history_cycles; ++now) {
    Plane due;
    queue.step(Cycle{now});
    streams.step(queue.planes, Cycle{now}, due);
    arrivals.push_back(dice.chance(35));
    if (arrivals.back()) {
      queue.push(bit, Cycle{now});
    }

    const int first = dice.between(std::max(now + 1 - StreamPlanes::history_cycles, 0), now);
    const int count = std::min(now + 1 - first, StreamPlanes::most_cycles_at_once);
    std::uint64_t expected = 0;
    for (int index = 0; index < count; ++index) {
      expected |= arrivals[first + index] ? std::uint64_t{1} << index : 0;
    }
    BOOST_REQUIRE_EQUAL(streams.stolen_cycles(bit, Cycle{first}, count), expected);
    BOOST_REQUIRE_EQUAL(streams.stolen_cycles(bit + 1, Cycle{first}, count), 0);
  }
}

BOOST_AUTO_TEST_CASE(the_timing_wheel_finds_any_cycle_within_its_reach) {
  Dice dice(4);
  for (int round = 0; round < 300; ++round) {
    TimingWheel wheel;
    const Cycle now{dice.between(0, 100'000)};
    const Cycle due = now + dice.between(0, most_beats_ahead + max_sync_gap - 1);
    wheel.enter(64, due);
    BOOST_REQUIRE((wheel.find(64, now) == due));
    BOOST_REQUIRE(!wheel.find(65, now));

    Plane core;
    core.set(64);
    wheel.cancel(core);
    BOOST_REQUIRE(wheel.is_empty());
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace wse::fast
