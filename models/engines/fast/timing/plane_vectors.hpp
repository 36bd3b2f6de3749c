// Planes in the host's vector registers. Highway compiles this once for each instruction set, so
// its guard goes with the target.

#include "models/engines/fast/timing/planes.hpp"

#if defined(WSESIM_PLANE_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef WSESIM_PLANE_VECTORS
#undef WSESIM_PLANE_VECTORS
#else
#define WSESIM_PLANE_VECTORS
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wse::fast::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// NOLINTNEXTLINE(cppcoreguidelines-macro-usage): only a loop that is unrolled stays in registers.
#define FOR_EACH_VECTOR(index) \
  _Pragma("GCC unroll 16") for (std::size_t index = 0; (index) < vector_count; ++(index))

/// The first words of a plane.
template <int word_count>
class PlaneVectors {
 public:
  HWY_INLINE PlaneVectors() { FOR_EACH_VECTOR(index) vectors_[index] = hn::Zero(tag); }
  // NOLINTNEXTLINE(google-explicit-constructor): it has the same value.
  HWY_INLINE PlaneVectors(const Plane& plane) : PlaneVectors(plane.words.data()) {}
  // NOLINTNEXTLINE(google-explicit-constructor): the same.
  HWY_INLINE PlaneVectors(PlaneRef plane) : PlaneVectors(plane.words) {}
  /// Of the plane that starts some bits into a word.
  HWY_INLINE PlaneVectors(const std::uint64_t* words, int shift) : PlaneVectors(words) {
    if (shift != 0) {
      const PlaneVectors next(words + 1);
      FOR_EACH_VECTOR(index) {
        vectors_[index] =
            hn::ShiftRightSame(vectors_[index], shift) |
            hn::ShiftLeftSame(hn::ShiftLeft<1>(next.vectors_[index]), Plane::word_bits - 1 - shift);
      }
    }
  }

  friend HWY_ATTR HWY_INLINE void put(PlaneRef plane, PlaneVectors bits) {
    FOR_EACH_VECTOR(index) hn::Store(bits.vectors_[index], tag, &plane.words[index * vector_words]);
  }
  friend HWY_ATTR HWY_INLINE void put(Plane& plane, PlaneVectors bits) { put(plane.ref(), bits); }
  friend HWY_ATTR HWY_INLINE void include(PlaneRef plane, PlaneVectors bits) {
    put(plane, plane | bits);
  }
  friend HWY_ATTR HWY_INLINE void include(Plane& plane, PlaneVectors bits) {
    include(plane.ref(), bits);
  }
  friend HWY_ATTR HWY_INLINE PlaneVectors operator&(PlaneVectors a, PlaneVectors b) {
    FOR_EACH_VECTOR(index) a.vectors_[index] &= b.vectors_[index];
    return a;
  }
  friend HWY_ATTR HWY_INLINE PlaneVectors operator|(PlaneVectors a, PlaneVectors b) {
    FOR_EACH_VECTOR(index) a.vectors_[index] |= b.vectors_[index];
    return a;
  }
  friend HWY_ATTR HWY_INLINE PlaneVectors operator^(PlaneVectors a, PlaneVectors b) {
    FOR_EACH_VECTOR(index) a.vectors_[index] ^= b.vectors_[index];
    return a;
  }
  friend HWY_ATTR HWY_INLINE PlaneVectors without(PlaneVectors bits, PlaneVectors excluded) {
    FOR_EACH_VECTOR(index) {
      bits.vectors_[index] = hn::AndNot(excluded.vectors_[index], bits.vectors_[index]);
    }
    return bits;
  }
  friend HWY_ATTR HWY_INLINE bool any(PlaneVectors bits) {
    Vector all = hn::Zero(tag);
    FOR_EACH_VECTOR(index) all |= bits.vectors_[index];
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    // Highway has no word for this test, which takes half the instructions.
    if constexpr (word_count == 2) {
      return _mm_testz_si128(all.raw, all.raw) == 0;
    }
#endif
    return !hn::AllTrue(tag, hn::Eq(all, hn::Zero(tag)));
  }
  friend HWY_ATTR HWY_INLINE void count(PlaneCounter& counter, PlaneVectors ones) {
    add(counter.digits[0], ones);
    const int upper = PlaneCounter::digit_of_step(++counter.steps);
    Plane& carry = counter.digits[upper - 1].carry;
    add(counter.digits[upper], carry);
    put(carry, PlaneVectors());
  }

  // For the slices of a quad

  /// Each word by its own counts.
  HWY_INLINE PlaneVectors rotated(PlaneVectors right, PlaneVectors left) const {
    FOR_EACH_VECTOR(index) {
      right.vectors_[index] =
          (vectors_[index] >> right.vectors_[index]) | (vectors_[index] << left.vectors_[index]);
    }
    return right;
  }
  /// The two of each slice.
  HWY_INLINE PlaneVectors with_words_swapped() const {
    PlaneVectors swapped;
    FOR_EACH_VECTOR(index) {
#if HWY_TARGET == HWY_SCALAR
      swapped.vectors_[index] = vectors_[index ^ 1U];
#else
      swapped.vectors_[index] = hn::Shuffle01(vectors_[index]);
#endif
    }
    return swapped;
  }
  /// A bit for each word.
  HWY_INLINE unsigned words_in_use() const {
    unsigned empty = 0;
    FOR_EACH_VECTOR(index) {
      std::array<std::uint8_t, sizeof(std::uint64_t)> bits{};
      hn::StoreMaskBits(tag, hn::Eq(vectors_[index], hn::Zero(tag)), bits.data());
      empty |= unsigned{bits.front()} << index * vector_words;
    }
    return empty ^ ((1U << word_count) - 1);
  }

 private:
  using Tag = hn::CappedTag<std::uint64_t, word_count>;
  using Vector = hn::Vec<Tag>;
  static constexpr Tag tag{};
  static constexpr std::size_t vector_words = hn::MaxLanes(tag);
  static constexpr std::size_t vector_count = word_count / vector_words;

  HWY_INLINE explicit PlaneVectors(const std::uint64_t* words) {
    FOR_EACH_VECTOR(index) vectors_[index] = hn::LoadU(tag, words + index * vector_words);
  }

  static HWY_INLINE void add(PlaneCounter::Digit& digit, PlaneVectors ones) {
    const PlaneVectors value = digit.value;
    put(digit.value, value ^ ones);
    include(digit.carry, value & ones);
  }

  // The constructor of a std::array would not be compiled for NEON, as that of its elements is.
  Vector vectors_[vector_count];
};

#undef FOR_EACH_VECTOR

template <PlaneKind kind>
using BitsOf = PlaneVectors<kind == PlaneKind::small_grid ? small_grid_words : Plane::word_count>;

/// The same set, with the compiler told which of its words are empty.
template <PlaneKind kind>
HWY_INLINE BufferSet narrowed(BufferSet buffers) {
  return kind == PlaneKind::small_grid ? buffers.first_word() : buffers;
}

template <PlaneKind kind>
HWY_INLINE BufferId narrowed(BufferId buffer) {
  return kind == PlaneKind::small_grid ? BufferId(number(buffer) % BufferSet::word_bits) : buffer;
}

/// Steps are compiled apart for each kind of planes, so that none pays for another's needs.
template <template <PlaneKind> class Step>
auto step_for(PlaneKind kind) {
  switch (kind) {
    case PlaneKind::small_grid:
      return &Step<PlaneKind::small_grid>::run;
    case PlaneKind::wide_ports:
      return &Step<PlaneKind::wide_ports>::run;
    case PlaneKind::usual:
      break;
  }
  return &Step<PlaneKind::usual>::run;
}

}  // namespace wse::fast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
