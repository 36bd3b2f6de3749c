#include "models/isa/element_loops.hpp"

#include <boost/test/unit_test.hpp>
#include <cstring>
#include <random>
#include <vector>

namespace wse {
namespace {

constexpr int most_elements = 150;
constexpr int greatest_stride = 2;
/// In elements: the room that a walk may need to either side of its first.
constexpr int reach = most_elements * greatest_stride;
constexpr int memory_words = 4 * reach;

using Words = std::vector<Word>;

/// In bytes.
struct Walk {
  std::ptrdiff_t first = 0;
  std::ptrdiff_t stride = 0;
  int bytes = 0;

  std::byte* place(Words& memory, int index) const {
    return reinterpret_cast<std::byte*>(memory.data()) + first + index * stride;
  }
  Word read(Words& memory, int index) const {
    Word value = 0;
    std::memcpy(&value, place(memory, index), bytes);
    return value;
  }
};
using Walks = std::array<Walk, max_operands>;

/// Most are adjacent elements, and many start at or near the same place.
Walk any_walk(int bytes, std::mt19937& random) {
  constexpr std::array strides{1, 1, 1, 1, 1, 1, 0, 0, greatest_stride, -1};
  constexpr std::array spreads{1, 1, 10, reach, 2 * reach, 2 * reach};
  const std::ptrdiff_t offset = random() % spreads.at(random() % spreads.size());
  const std::ptrdiff_t stride = strides.at(random() % strides.size());
  return {std::ptrdiff_t{reach} * word_bytes + offset * bytes, stride * bytes, bytes};
}

void compute_one_by_one(const InstructionSpec& spec, const Walks& walks, int count, Words& memory) {
  const auto& [result, a, b, c] = walks;
  for (int index = 0; index < count; ++index) {
    const Word value =
        spec.action == Action::dot
            ? spec.evaluate(result.read(memory, 0), a.read(memory, index), b.read(memory, index))
            : spec.evaluate(a.read(memory, index), b.read(memory, index), c.read(memory, index));
    std::memcpy(result.place(memory, index), &value, result.bytes);
  }
}

void compute_at_once(const InstructionSpec& spec, const Walks& walks, int count, Words& memory) {
  SourceElements sources;
  for (int index = 1; index < spec.operand_count(); ++index) {
    sources.at(index - 1) = {walks.at(index).place(memory, 0), walks.at(index).stride};
  }
  compute_elements(row_of(spec), {walks[0].place(memory, 0), walks[0].stride}, sources, count);
}

BOOST_AUTO_TEST_SUITE(element_loops)

BOOST_AUTO_TEST_CASE(a_vector_equals_its_elements_in_turn_however_its_operands_overlap) {
  std::mt19937 random(1);
  Words start(memory_words);
  for (const InstructionSpec& spec : instruction_table()) {
    const bool is_dot = spec.action == Action::dot;
    if ((spec.action != Action::compute && !is_dot) || spec.faults_on_zero_divisor) {
      continue;
    }
    for (int attempt = 0; attempt < 100; ++attempt) {
      // Small numbers keep long sums finite. The others bring NaNs.
      const Word mask = attempt % 2 == 0 ? 0xbfffbfff : 0xffffffff;
      std::ranges::generate(start, [&] { return random() & mask; });
      Walks walks;
      for (int index = is_dot ? 1 : 0; index < spec.operand_count(); ++index) {
        walks.at(index) = any_walk(spec.element_bytes.at(index), random);
      }
      if (is_dot) {
        // No other walk reaches the last word.
        walks[0] = {.first = std::ptrdiff_t{memory_words - 1} * word_bytes, .bytes = word_bytes};
      }
      const auto count = static_cast<int>(1 + random() % most_elements);

      Words expected = start;
      compute_one_by_one(spec, walks, count, expected);
      Words found = start;
      compute_at_once(spec, walks, count, found);
      BOOST_REQUIRE_MESSAGE(found == expected, spec.mnemonic << ", attempt " << attempt);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace wse
