#include "programs/qcd/problem/gauge_field.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

namespace wse::qcd {
namespace {

/// The first vector is conjugated.
Complex inner_product(const ColourVector& a, const ColourVector& b) {
  return std::conj(a[0]) * b[0] + std::conj(a[1]) * b[1] + std::conj(a[2]) * b[2];
}

void normalise(ColourVector& vector) {
  const double norm = std::sqrt(inner_product(vector, vector).real());
  for (Complex& entry : vector) {
    entry /= norm;
  }
}

double real_trace(const Link& link) {
  return (link[0][0] + link[1][1] + link[2][2]).real();
}

/// SplitMix64's finaliser. Unlike a generator, it gives any link's numbers without the others'.
std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace

Link operator*(const Link& a, const Link& b) {
  Link product{};
  for (int row = 0; row < colours; ++row) {
    for (int column = 0; column < colours; ++column) {
      for (int k = 0; k < colours; ++k) {
        product[row][column] += a[row][k] * b[k][column];
      }
    }
  }
  return product;
}

Link adjoint(const Link& link) {
  Link result;
  for (int row = 0; row < colours; ++row) {
    for (int column = 0; column < colours; ++column) {
      result[row][column] = std::conj(link[column][row]);
    }
  }
  return result;
}

ColourVector third_row(const ColourVector& first, const ColourVector& second) {
  return {std::conj(first[1] * second[2] - first[2] * second[1]),
          std::conj(first[2] * second[0] - first[0] * second[2]),
          std::conj(first[0] * second[1] - first[1] * second[0])};
}

double unitarity_error(const Link& link) {
  double worst = 0;
  for (int row = 0; row < colours; ++row) {
    for (int other = row; other < colours; ++other) {
      const double error =
          std::abs(inner_product(link[row], link[other]) - (row == other ? 1.0 : 0));
      worst = std::isnan(error) ? std::numeric_limits<double>::infinity() : std::max(worst, error);
    }
  }
  return worst;
}

Link random_link(std::uint64_t seed, std::uint64_t number) {
  std::uint64_t state = scrambled(scrambled(seed) + number);
  const auto uniform = [&] { return std::ldexp(static_cast<double>(scrambled(++state)), -63) - 1; };
  Link link;
  for (int row = 0; row < 2; ++row) {
    for (Complex& entry : link[row]) {
      entry = {uniform(), uniform()};
    }
  }
  normalise(link[0]);
  const Complex shared = inner_product(link[0], link[1]);
  for (int column = 0; column < colours; ++column) {
    link[1][column] -= shared * link[0][column];
  }
  normalise(link[1]);
  link[2] = third_row(link[0], link[1]);
  return link;
}

GaugeField unit_links(Lattice lattice) {
  return {lattice, [](std::size_t) { return Link{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}; }};
}

GaugeField random_links(Lattice lattice, std::uint64_t seed) {
  return {lattice, [seed](std::size_t number) { return random_link(seed, number); }};
}

GaugeField stored_links(Lattice lattice, std::vector<Link> links) {
  return {lattice, [shared = std::make_shared<const std::vector<Link>>(std::move(links))](
                       std::size_t number) { return (*shared)[number]; }};
}

double plaquette(const GaugeField& field) {
  constexpr int planes = axes * (axes - 1) / 2;
  const Lattice& lattice = field.lattice;
  double total = 0;
  for (std::size_t number = 0; number < lattice.sites(); ++number) {
    const Site site = lattice.site_at(number);
    const auto two_steps = [&](int first, int second) {
      return field.link(site, first) * field.link(lattice.neighbour(site, first, 1), second);
    };
    for (int mu = 0; mu < axes; ++mu) {
      for (int nu = mu + 1; nu < axes; ++nu) {
        total += real_trace(two_steps(mu, nu) * adjoint(two_steps(nu, mu)));
      }
    }
  }
  return total / static_cast<double>(lattice.sites() * planes * colours);
}

double link_trace(const GaugeField& field) {
  const std::size_t links = axes * field.lattice.sites();
  double total = 0;
  for (std::size_t number = 0; number < links; ++number) {
    total += real_trace(field.link_at(number));
  }
  return total / static_cast<double>(links * colours);
}

}  // namespace wse::qcd
