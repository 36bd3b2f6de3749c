#include "programs/qcd/problem/lattice.hpp"

#include <fmt/format.h>

namespace wse::qcd {

std::size_t Lattice::sites() const {
  std::size_t count = 1;
  for (const int extent : extents) {
    count *= extent;
  }
  return count;
}

std::size_t Lattice::number_of(Site site) const {
  std::size_t number = 0;
  for (int mu = axes; mu-- > 0;) {
    number = number * extents[mu] + site[mu];
  }
  return number;
}

Site Lattice::site_at(std::size_t number) const {
  Site site{};
  for (int mu = 0; mu < axes; ++mu) {
    site[mu] = static_cast<int>(number % extents[mu]);
    number /= extents[mu];
  }
  return site;
}

Site Lattice::neighbour(Site site, int mu, int step) const {
  site[mu] = (site[mu] + step + extents[mu]) % extents[mu];
  return site;
}

std::string to_string(const Lattice& lattice) {
  return fmt::format("{}", fmt::join(lattice.extents, " x "));
}

}  // namespace wse::qcd
