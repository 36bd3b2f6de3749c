#include "programs/arrays/rings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace wse {
namespace {

/// The way from one member to another.
struct Leg {
  Port heading{};
  /// With both ends.
  std::vector<int> places;
};

/// A color, and the places at which it has a route already.
struct Track {
  Color color{};
  std::vector<bool> is_taken;
};

int step_toward(Port side) {
  return side == Port::east || side == Port::north ? 1 : -1;
}

Leg leg_from(int member, Ring ring, Port side) {
  const auto after = [&](int from, Port heading) {
    return (from + step_toward(heading) + ring.size) % ring.size;
  };
  const int first = ring.place_of(member);
  const int last = ring.place_of(after(member, side));
  const bool lies_ahead = (last - first) * step_toward(side) > 0;
  Leg leg{ring.form == Ring::Form::wrapped || lies_ahead ? side : opposite(side), {first}};
  while (leg.places.back() != last) {
    leg.places.push_back(after(leg.places.back(), leg.heading));
  }
  return leg;
}

}  // namespace

int Ring::place_of(int member) const {
  if (form != Form::folded) {
    return member;
  }
  return 2 * member < size ? 2 * member : 2 * (size - 1 - member) + 1;
}

void connect_rings(Layout& layout, Area grid, Ring ring, Port side, const std::string& output,
                   const std::string& input) {
  const auto pes_at = [&](int place) {
    return is_along_x(side) ? Area{place, 0, 1, grid.height} : Area{0, place, grid.width, 1};
  };
  std::vector<Track> tracks;
  for (int member = 0; member < ring.size; ++member) {
    const Leg leg = leg_from(member, ring, side);
    // A router has one route for each color, so legs that meet take different ones.
    auto track = std::ranges::find_if(tracks, [&](const Track& candidate) {
      return std::ranges::none_of(leg.places, [&](int place) { return candidate.is_taken[place]; });
    });
    if (track == tracks.end()) {
      const Color color = layout.add_color(fmt::format("{}.{}", output, tracks.size()));
      track = tracks.insert(track, {color, std::vector<bool>(ring.size)});
    }
    for (const int place : leg.places) {
      const Port from = place == leg.places.front() ? Port::ramp : opposite(leg.heading);
      const Port to = place == leg.places.back() ? Port::ramp : leg.heading;
      layout.route(pes_at(place), track->color, Route{from, {to}});
      track->is_taken[place] = true;
    }
    layout.bind(pes_at(leg.places.front()), output, track->color);
    layout.bind(pes_at(leg.places.back()), input, track->color);
  }
}

}  // namespace wse
