#include "programs/life/spiral.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

namespace wse::life {
namespace {

/// Any window of this many PEs squared holds each color's sender once.
constexpr int period = 3;
constexpr int spiral_colors = period * period;

constexpr Port left_of(Port heading) {
  constexpr PerPort<Port> turns{{Port::south, Port::north, Port::east, Port::west, Port::ramp}};
  return turns[heading];
}

class Spiral {
 public:
  Spiral(Layout& layout, Area grid) : layout_(layout), grid_(grid) {
    for (std::size_t type = 0; type < colors_.size(); ++type) {
      colors_[type] = layout.add_color(std::string(1, static_cast<char>('a' + type)));
    }
  }

  /// Cells all have the same routes; the moat has those that lead to a cell or absorb its values.
  /// The senders are those of the area that lie like its first in the pattern and towards the moat.
  void connect(Area senders) {
    const Coord sender{senders.x, senders.y};
    const Color color = color_of(sender);
    const auto all_like = [&](Coord first) {
      return Region(Area{first.x, first.y, senders.width, senders.height}).every(period, period);
    };
    const auto arrive = [&](Coord at, Port heading, PortSet onward) {
      if (grid_.contains(at)) {
        onward.insert(Port::ramp);
      }
      layout_.route(all_like(at), color, Route{opposite(heading), onward});
    };

    PortSet headings;
    for (const Port heading : compass_ports) {
      const Coord beside = neighbour(sender, heading);
      const Coord diagonal = neighbour(beside, left_of(heading));
      const bool turns = grid_.contains(beside) || grid_.contains(diagonal);
      if (turns || grid_.contains(sender)) {
        headings.insert(heading);
        arrive(beside, heading, turns ? PortSet{left_of(heading)} : PortSet{});
      }
      if (turns) {
        arrive(diagonal, left_of(heading), {});
      }
    }
    layout_.route(all_like(sender), color, Route{Port::ramp, headings});
    layout_.bind(all_like(sender), "own", color);
  }

  /// Binds the input sockets of the cells that lie like `first` in the pattern, row by row.
  void listen(Coord first) {
    const Area rest{first.x, first.y, grid_.width - first.x, grid_.height - first.y};
    int socket = 0;
    Region(with_moat({first.x, first.y, 1, 1})).for_each([&](Coord sender) {
      if (sender != first) {
        layout_.bind(Region(rest).every(period, period), fmt::format("neighbour{}", socket++),
                     color_of(sender));
      }
    });
  }

 private:
  Color color_of(Coord sender) const {
    return colors_[(sender.y + period) % period * period + (sender.x + period) % period];
  }

  Layout& layout_;
  Area grid_;
  std::array<Color, spiral_colors> colors_{};
};

}  // namespace

void route_spiral(Layout& layout, Area grid) {
  Spiral spiral(layout, grid);
  Region(Area{0, 0, period, period}).for_each([&](Coord first) {
    if (grid.contains(first)) {
      spiral.listen(first);
    }
  });

  const Area inland{1, 1, std::max(grid.width - 2, 0), std::max(grid.height - 2, 0)};
  Region(with_moat(grid)).for_each([&](Coord at) {
    if (!inland.contains(at)) {
      spiral.connect({at.x, at.y, 1, 1});
    } else if (at.x <= period && at.y <= period) {
      spiral.connect({at.x, at.y, grid.width - 1 - at.x, grid.height - 1 - at.y});
    }
  });
}

}  // namespace wse::life
