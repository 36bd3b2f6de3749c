#include "models/engines/fast/timing/buffer_quad.hpp"

#include <algorithm>
#include <span>

namespace wse::fast {
namespace {

constexpr int slice_bits = small_grid_words * Plane::word_bits;

bool has_slice(const BufferQuad::Approach& approach, int slice) {
  const Plane tiles = approach.in_own_word | approach.in_other_word;
  return std::ranges::any_of(
      std::span(tiles.words).subspan(slice * std::size_t{small_grid_words}, small_grid_words),
      [](std::uint64_t word) { return word != 0; });
}

void add_far_end(BufferQuad::Approach& approach, int slice, const FarEnd& far) {
  for (int word = slice * small_grid_words; word < (slice + 1) * small_grid_words; ++word) {
    approach.right_shifts.words[word] = far.shift;
    approach.left_shifts.words[word] = (Plane::word_bits - far.shift) % Plane::word_bits;
  }
  for (int bit = 0; bit < slice_bits; ++bit) {
    const int far_bit = bit + far.bits_away;
    if (far_bit >= 0 && far_bit < slice_bits && (far.tiles == nullptr || far.tiles->test(bit))) {
      const bool is_in_own_word = far_bit / Plane::word_bits == bit / Plane::word_bits;
      (is_in_own_word ? approach.in_own_word : approach.in_other_word)
          .set(slice * slice_bits + bit);
    }
  }
  approach.is_shifted = approach.is_shifted || far.bits_away != 0;
}

}  // namespace

void BufferQuad::End::add_approaches(const BufferEnd& end) {
  const int slice = slice_of(end.buffer);
  // On an irregular wafer no tile may have joined the end.
  for (const FarEnd* far = &end.far; far != nullptr && far->latency > 0; far = far->next) {
    auto approach = std::ranges::find_if(approaches, [&](const Approach& each) {
      return each.latency == far->latency && !has_slice(each, slice);
    });
    if (approach == approaches.end()) {
      approach = approaches.insert(approach, {.latency = far->latency});
    }
    add_far_end(*approach, slice, *far);
  }
}

}  // namespace wse::fast
