#include "programs/qcd/reference/wilson.hpp"

namespace wse::qcd {
namespace {

constexpr std::size_t sites_in_a_batch = 512;

/// The one entry in a row of a gamma matrix.
struct GammaEntry {
  int column = 0;
  Complex value;
};

constexpr Complex i{0, 1};
constexpr Complex minus_i{0, -1};
/// By axis and row, in the DeGrand-Rossi basis.
constexpr std::array<std::array<GammaEntry, spins>, axes> gammas{{
    {{{3, i}, {2, i}, {1, minus_i}, {0, minus_i}}},
    {{{3, -1}, {2, 1}, {1, 1}, {0, -1}}},
    {{{2, i}, {3, minus_i}, {0, minus_i}, {1, i}}},
    {{{2, 1}, {3, 1}, {0, 1}, {1, 1}}},
}};

/// The operator `*` also looks for infinities, which takes as long again.
Complex times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// Adds (1 + sign * gamma_mu) link psi.
void add_hop(Spinor& total, double sign, int mu, const Link& link, const Spinor& psi) {
  Spinor moved;
  for (int spin = 0; spin < spins; ++spin) {
    for (int row = 0; row < colours; ++row) {
      moved[spin][row] = times(link[row][0], psi[spin][0]) + times(link[row][1], psi[spin][1]) +
                         times(link[row][2], psi[spin][2]);
    }
  }
  for (int spin = 0; spin < spins; ++spin) {
    const auto& [column, value] = gammas[mu][spin];
    for (int colour = 0; colour < colours; ++colour) {
      total[spin][colour] += moved[spin][colour] + times(sign * value, moved[column][colour]);
    }
  }
}

}  // namespace

Wilson::Wilson(const Problem& problem, int threads)
    : lattice_(problem.lattice()), links_(axes * lattice_.sites()), pool_(threads) {
  pool_.for_each(links_.size(), axes * sites_in_a_batch, [&](int, std::size_t number) {
    links_[number] = problem.link(lattice_.site_at(number / axes), static_cast<int>(number % axes));
  });
}

HalfField Wilson::hop_to(int parity, const HalfField& psi, Form form) {
  const double sign = form == Form::plain ? 1 : -1;
  HalfField result(psi.size());
  pool_.for_each(result.size(), sites_in_a_batch, [&](int, std::size_t index) {
    Site site = lattice_.site_at(2 * index);
    site[0] += parity_of(site) ^ parity;
    const std::size_t here = lattice_.number_of(site);
    for (int mu = 0; mu < axes; ++mu) {
      const std::size_t ahead = lattice_.number_of(lattice_.neighbour(site, mu, 1));
      const std::size_t behind = lattice_.number_of(lattice_.neighbour(site, mu, -1));
      add_hop(result[index], -sign, mu, links_[axes * here + mu], psi[ahead / 2]);
      add_hop(result[index], sign, mu, adjoint(links_[axes * behind + mu]), psi[behind / 2]);
    }
  });
  return result;
}

}  // namespace wse::qcd
