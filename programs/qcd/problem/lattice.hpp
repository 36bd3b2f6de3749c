#pragma once

#include <array>
#include <cstddef>
#include <string>

namespace wse::qcd {

/// x, y, z and t, which `mu` counts from 0.
inline constexpr int axes = 4;
inline constexpr int time_axis = 3;
inline constexpr int longest_extent = 4096;

using Site = std::array<int, axes>;

/// 0 for an even site.
constexpr int parity_of(Site site) {
  return (site[0] + site[1] + site[2] + site[3]) % 2;
}

/// Sites on four axes that wrap round. They are numbered with x running fastest.
struct Lattice {
  std::array<int, axes> extents{};

  std::size_t sites() const;
  std::size_t number_of(Site site) const;
  Site site_at(std::size_t number) const;
  /// `step` is 1 or -1.
  Site neighbour(Site site, int mu, int step) const;

  bool operator==(const Lattice&) const = default;
};

/// "4 x 4 x 4 x 8"
std::string to_string(const Lattice& lattice);

}  // namespace wse::qcd
