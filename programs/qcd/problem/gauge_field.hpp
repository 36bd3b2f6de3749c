#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <vector>

#include "programs/qcd/problem/lattice.hpp"

namespace wse::qcd {

inline constexpr int colours = 3;

using Complex = std::complex<double>;
using ColourVector = std::array<Complex, colours>;
/// By rows.
using Link = std::array<ColourVector, colours>;

Link operator*(const Link& a, const Link& b);
Link adjoint(const Link& link);
/// The third row of an SU(3) matrix.
ColourVector third_row(const ColourVector& first, const ColourVector& second);
/// The largest entry of U U^ - 1, or infinity if one is no number.
double unitarity_error(const Link& link);
/// A matrix of SU(3) that depends on these two numbers alone.
Link random_link(std::uint64_t seed, std::uint64_t number);

/// A link from each site to its neighbour ahead on each axis.
struct GaugeField {
  Lattice lattice;
  /// By `axes * site + mu`. Links that follow from a rule take no memory.
  std::function<Link(std::size_t)> link_at;

  Link link(Site site, int mu) const { return link_at(axes * lattice.number_of(site) + mu); }
};

GaugeField unit_links(Lattice lattice);
GaugeField random_links(Lattice lattice, std::uint64_t seed);
GaugeField stored_links(Lattice lattice, std::vector<Link> links);

/// The mean, over all sites and planes, of the real trace of the links round a square, over 3.
double plaquette(const GaugeField& field);
/// The mean of a link's real trace, over 3.
double link_trace(const GaugeField& field);

}  // namespace wse::qcd
