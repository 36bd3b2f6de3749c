#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "models/chip/geometry.hpp"
#include "models/chip/types.hpp"

namespace wse {

/// Where a color's wavelets enter a router and where they leave it.
/// Several outputs multicast; none drops.
struct Route {
  Port input = Port::ramp;
  PortSet outputs;

  auto operator<=>(const Route&) const = default;
};

/// "west -> ramp, east"
std::string to_string(const Route& route);

/// A route as a core writes it: the outputs in bits 4..0 and the one input in bits 9..5,
/// both in the order of `Port`.
constexpr Word route_word(const Route& route) {
  return Word{PortSet{route.input}.bits()} << all_ports.size() | route.outputs.bits();
}
std::optional<Route> route_from_word(Word word);

/// When a router takes the first command off a control wavelet that it passes on.
enum class PopMode : std::uint8_t { never, always, on_advance, on_advance_or_none };

/// Decides which of a color's wavelets reach the core. Forwarding is not affected.
struct Filter {
  enum class Kind : std::uint8_t { none, counter, range };

  Kind kind = Kind::none;
  /// A wavelet passes if its count (counter) or its upper 16 bits (range) lie in [first, last].
  std::uint16_t first = 0;
  std::uint16_t last = 0;
  /// A counter counts data wavelets from 0, and starts again after this many.
  std::uint16_t period = 1;
  /// Whether control wavelets are counted and filtered like data; otherwise they all pass.
  bool counts_control = false;
  /// A counter's first count.
  std::uint16_t start = 0;

  auto operator<=>(const Filter&) const = default;
};

/// Whether a teardown wavelet stops a color in a router once it has passed, and whether the color
/// begins the run stopped. A stopped color takes no wavelet until its core lets it go on.
enum class Teardown : std::uint8_t { ignored, obeyed, from_start };

/// How one router treats one color.
struct ColorRouting {
  std::array<Route, max_switch_positions> positions{};
  /// 0 leaves the color unrouted; more than 1 makes a switch.
  std::uint8_t position_count = 0;
  std::uint8_t start_position = 0;
  /// Whether an advance from the last position leads to the first, or does nothing.
  bool ring = false;
  PopMode pop = PopMode::never;
  /// On a swapped axis the color takes the arrivals of its partner, color xor 1.
  /// With both axes swapped, the ramp is too.
  bool swap_x = false;
  bool swap_y = false;
  Filter filter;
  Teardown teardown = Teardown::ignored;
  /// Every position takes these too. Its own input goes first, and they follow in order.
  PortSet other_inputs;
  /// Whether a long control wavelet that names no task reaches the core, as control task 31.
  bool delivers_taskless = false;

  auto operator<=>(const ColorRouting&) const = default;
};

constexpr Color partner_of(Color color) {
  return static_cast<Color>(number(color) ^ 1);
}

/// The color whose arrivals at `input` a router forwards as `color`.
constexpr Color arriving_color(const ColorRouting& routing, Color color, Port input) {
  const bool along_x = input == Port::west || input == Port::east;
  const bool along_y = input == Port::south || input == Port::north;
  const bool swapped = (along_y || routing.swap_x) && (along_x || routing.swap_y);
  return swapped ? partner_of(color) : color;
}

/// A tile's part of the fabric at the start of a run. No two input queues have the same color,
/// and no two output queues.
struct FabricSetup {
  PerColor<ColorRouting> routing;
  std::array<std::optional<Color>, max_queues> input_queue_colors;
  std::array<std::optional<Color>, max_queues> output_queue_colors;
  /// The host feeds the input queues of these colors, and drains the output queues of those. No
  /// route reaches such a queue.
  ColorSet from_host;
  ColorSet to_host;
  /// The router tells its core of teardowns and flushes in the input queue of this color.
  std::optional<Color> notice_color;

  /// The colors of the input queues that the router fills by itself.
  ColorSet fed_colors() const {
    return notice_color ? from_host | ColorSet{*notice_color} : from_host;
  }

  bool operator==(const FabricSetup&) const = default;
};

}  // namespace wse
