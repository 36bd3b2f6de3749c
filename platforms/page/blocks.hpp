#pragma once

#include <algorithm>
#include <cstddef>

#include "models/chip/geometry.hpp"

namespace wse {

/// An area cut into equal squares, few enough for a page. Those at the north and east edges may
/// be cut short.
class Blocks {
 public:
  Blocks(Area area, int side) : area_(area), side_(side) {}

  /// With the smallest squares of which there are at most `most`.
  static Blocks at_most(Area area, std::size_t most) {
    Blocks blocks(area, 1);
    while (blocks.grid().size() > most) {
      ++blocks.side_;
    }
    return blocks;
  }

  Area area() const { return area_; }
  int side() const { return side_; }
  /// The squares, numbered from (0, 0).
  Area grid() const {
    return {0, 0, (area_.width + side_ - 1) / side_, (area_.height + side_ - 1) / side_};
  }
  /// Visits each place, row by row, with the number of its square.
  template <class Visit>
  void for_each_place(const Visit& visit) const {
    for (int y = 0; y < area_.height; ++y) {
      std::size_t block = grid().index_of({0, y / side_});
      for (int first = 0; first < area_.width; first += side_, ++block) {
        for (int x = first; x < std::min(first + side_, area_.width); ++x) {
          visit(Coord{area_.x + x, area_.y + y}, block);
        }
      }
    }
  }

 private:
  Area area_;
  int side_;
};

}  // namespace wse
