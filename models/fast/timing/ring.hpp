#pragma once

#include "models/chip/geometry.hpp"
#include "models/fast/tape/cue.hpp"
#include "models/fast/timing/plane.hpp"

namespace wse::fast {

/// One of the buffers that a tile fills: a queue of its core, or one color's buffer beyond a link.
/// A link's are numbered by the rank of the color among those that use it, so tiles that differ
/// only in their colors fill the same planes.
enum class Ring : std::uint8_t {};

constexpr Ring ring_of(Gate gate) {
  return static_cast<Ring>(gate);
}
/// It never has a wavelet or room. It stands for an output that leads nowhere, or a missing input.
inline constexpr Ring no_ring = ring_of(no_gate);

constexpr Ring link_ring(Port port, int rank) {
  return static_cast<Ring>(number(no_ring) + 1 + number(port) * max_colors + rank);
}
inline constexpr std::size_t ring_count = number(link_ring(Port::ramp, 0));

constexpr bool is_output_queue(Ring ring) {
  return ring < ring_of(input_gate(0));
}
constexpr bool is_input_queue(Ring ring) {
  return !is_output_queue(ring) && ring < no_ring;
}
constexpr int queue_of(Ring ring) {
  return number(ring) % max_queues;
}
/// The way from the tile that fills a ring to the tile that empties it.
constexpr Port direction_of(Ring ring) {
  return ring <= no_ring ? Port::ramp
                         : static_cast<Port>((number(ring) - number(no_ring) - 1) / max_colors);
}

template <class Value>
using PerRing = EnumArray<Ring, Value, ring_count>;

/// The pushes into a ring, or the pops from it, in the last few cycles. The planes of one cycle lie
/// side by side for the whole grid, so a neighbour's bits are these, shifted.
struct History {
  std::uint64_t* first = nullptr;
  std::size_t cycle_words = 0;
  std::size_t cycle_mask = 0;

  std::uint64_t* at(Cycle cycle) const {
    return first + (number(cycle) & cycle_mask) * cycle_words;
  }
};

/// The same end of the same ring in all tiles of a block.
struct RingEnd {
  /// Enough for the deepest queue with a router's buffer behind it.
  static constexpr int max_digits = 10;

  History own;
  /// What the other end does, which reaches this one `latency` cycles later.
  History far;
  int far_shift = 0;
  int latency = 0;
  int digit_count = 0;

  /// Whether a wavelet can be taken in this cycle; at a sending end, whether one can be put.
  Plane ready;
  /// The binary digits of how many could be, before this cycle's move.
  std::array<Plane, max_digits> level;

  /// The tiles that push or pop here in a cycle.
  Plane& moves(Cycle cycle) const { return *reinterpret_cast<Plane*>(own.at(cycle)); }

  /// What is left once the last step's move has been made.
  int level_after(unsigned bit, Cycle last_step) const {
    int count = moves(last_step).test(bit) ? -1 : 0;
    for (int digit = 0; digit < digit_count; ++digit) {
      count += level[digit].test(bit) ? 1 << digit : 0;
    }
    return count;
  }
};

}  // namespace wse::fast
