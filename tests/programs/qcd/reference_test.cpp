#include <boost/test/unit_test.hpp>
#include <numbers>
#include <numeric>

#include "programs/qcd/reference/comparison.hpp"
#include "programs/qcd/reference/host_answer.hpp"
#include "programs/qcd/reference/wilson.hpp"
#include "tests/programs/qcd/gauge_writer.hpp"
#include "tests/support/fixtures.hpp"

namespace wse::test {
namespace {

using qcd::Complex;
using qcd::HalfField;
using qcd::Spinor;

constexpr qcd::Lattice uneven_lattice{{4, 6, 4, 8}};
constexpr Complex imaginary_unit{0, 1};

template <class SpinorAt>
HalfField half_field(int parity, const SpinorAt& spinor_at) {
  HalfField field(uneven_lattice.sites() / 2);
  for (std::size_t number = 0; number < uneven_lattice.sites(); ++number) {
    if (qcd::parity_of(uneven_lattice.site_at(number)) == parity) {
      field[number / 2] = spinor_at(number);
    }
  }
  return field;
}

std::vector<Complex> entries_of(const HalfField& field) {
  std::vector<Complex> entries;
  for (const Spinor& spinor : field) {
    for (const qcd::ColourVector& vector : spinor) {
      entries.insert(entries.end(), vector.begin(), vector.end());
    }
  }
  return entries;
}

double distance_between(const HalfField& a, const HalfField& b) {
  const std::vector<Complex> first = entries_of(a);
  const std::vector<Complex> second = entries_of(b);
  double worst = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    worst = std::max(worst, std::abs(first[i] - second[i]));
  }
  return worst;
}

Complex inner_product_of(const HalfField& a, const HalfField& b) {
  const std::vector<Complex> first = entries_of(a);
  const std::vector<Complex> second = entries_of(b);
  Complex total;
  for (std::size_t i = 0; i < first.size(); ++i) {
    total += std::conj(first[i]) * second[i];
  }
  return total;
}

using SpinMatrix = std::array<std::array<Complex, 4>, 4>;

Spinor times(const SpinMatrix& matrix, const Spinor& spinor) {
  Spinor result{};
  for (int row = 0; row < 4; ++row) {
    for (int entry = 0; entry < 12; ++entry) {
      result[row][entry % 3] += matrix[row][entry / 3] * spinor[entry / 3][entry % 3];
    }
  }
  return result;
}

SpinMatrix diagonal(Complex upper, Complex lower) {
  return {{{upper, 0, 0, 0}, {0, upper, 0, 0}, {0, 0, lower, 0}, {0, 0, 0, lower}}};
}

HalfField times_gamma5(HalfField field) {
  for (Spinor& spinor : field) {
    spinor = times(diagonal(1, -1), spinor);
  }
  return field;
}

Spinor rotated(const qcd::Link& matrix, const Spinor& spinor) {
  Spinor result{};
  for (int spin = 0; spin < 4; ++spin) {
    for (int entry = 0; entry < 9; ++entry) {
      result[spin][entry / 3] += matrix[entry / 3][entry % 3] * spinor[spin][entry % 3];
    }
  }
  return result;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(qcd_reference)

BOOST_AUTO_TEST_CASE(a_plane_wave_is_multiplied_by_its_momentum_matrix) {
  const std::array<double, 4> turns{1.0 / 4, 2.0 / 6, 3.0 / 4, 1.5 / 8};
  std::array<Complex, 4> s{};
  double f = 0;
  for (int mu = 0; mu < 4; ++mu) {
    f += 2 * std::cos(2 * std::numbers::pi * turns[mu]);
    s[mu] = -2.0 * imaginary_unit * std::sin(2 * std::numbers::pi * turns[mu]);
  }
  const Complex x = imaginary_unit * s[0];
  const Complex z = imaginary_unit * s[2];
  const SpinMatrix momentum{{{f, 0, z + s[3], x - s[1]},
                             {0, f, x + s[1], s[3] - z},
                             {s[3] - z, s[1] - x, f, 0},
                             {-x - s[1], z + s[3], 0, f}}};
  const auto wave = [&](std::size_t number) {
    const qcd::Site site = uneven_lattice.site_at(number);
    const double angle = std::inner_product(turns.begin(), turns.end(), site.begin(), 0.0);
    const Complex phase = std::polar(1.0, 2 * std::numbers::pi * angle);
    return times(diagonal(phase, phase), qcd::test_field_at(0));
  };
  qcd::Wilson wilson({qcd::unit_links(uneven_lattice)}, 1);
  const HalfField expected = half_field(1, [&](std::size_t n) { return times(momentum, wave(n)); });
  BOOST_TEST(distance_between(wilson.hop_to(1, half_field(0, wave)), expected) < 1e-12);
}

BOOST_AUTO_TEST_CASE(the_adjoint_is_gamma5_d_gamma5) {
  qcd::Wilson wilson({qcd::random_links(uneven_lattice, 3)}, 2);
  const HalfField u = half_field(1, qcd::test_field_at);
  const HalfField v = half_field(0, qcd::test_field_at);
  const HalfField adjoint_u = wilson.hop_to(0, u, qcd::Wilson::Form::adjoint);
  BOOST_TEST(distance_between(adjoint_u, times_gamma5(wilson.hop_to(0, times_gamma5(u)))) < 1e-12);
  BOOST_TEST(distance_between(adjoint_u, wilson.hop_to(0, u)) > 1);
  BOOST_TEST(std::abs(inner_product_of(u, wilson.hop_to(1, v)) - inner_product_of(adjoint_u, v)) <
             1e-9);
}

BOOST_AUTO_TEST_CASE(the_operator_is_covariant_and_the_plaquette_invariant) {
  const qcd::GaugeField links = qcd::random_links(uneven_lattice, 4);
  const qcd::GaugeField turned = gauge_transformed(links, 5);
  const auto turn = [](int parity, const HalfField& field) {
    return half_field(parity,
                      [&](std::size_t n) { return rotated(qcd::random_link(5, n), field[n / 2]); });
  };
  const HalfField psi = half_field(0, qcd::test_field_at);
  BOOST_TEST(distance_between(qcd::Wilson({turned}, 1).hop_to(1, turn(0, psi)),
                              turn(1, qcd::Wilson({links}, 1).hop_to(1, psi))) < 1e-12);
  BOOST_TEST(std::abs(plaquette(turned) - plaquette(links)) < 1e-12);
  BOOST_TEST(std::abs(plaquette(links)) < 0.05);
  BOOST_TEST(plaquette(qcd::unit_links(uneven_lattice)) == 1);
}

BOOST_AUTO_TEST_CASE(the_check_finds_a_wrong_value_and_an_early_stop) {
  const qcd::Problem problem{qcd::random_links({{2, 2, 4, 4}}, 1)};
  const auto after = [&](int iterations) {
    return answer_on_host(problem, std::vector{qcd::Convergence{iterations}}, qcd::Precision::fp32,
                          {});
  };
  qcd::Answer answer = after(20);
  BOOST_TEST(compare_with_host(problem, answer, {}).matches);
  answer.values[100] += 2e-5;
  BOOST_TEST(!compare_with_host(problem, answer, {}).matches);
  answer.values[100] = std::nan("");
  BOOST_TEST(!compare_with_host(problem, answer, {}).matches);
  BOOST_TEST(mentions(compare_with_host(problem, after(5), {}).detail, "stopped before"));
}

BOOST_AUTO_TEST_CASE(an_answer_that_hangs_on_rounding_must_still_have_its_residual) {
  const qcd::Problem problem{
      .gauge = qcd::random_links({{2, 2, 2, 4}}, 1), .kappa = 0.4, .most_iterations = 100};
  qcd::Answer answer =
      answer_on_host(problem, std::vector{qcd::Convergence{100}}, qcd::Precision::fp32, {});
  const Verdict verdict = compare_with_host(problem, answer, {});
  BOOST_TEST((verdict.matches && verdict.warnings.size() == 1), verdict.detail);
  answer.values.assign(answer.values.size(), 0);
  BOOST_TEST(!compare_with_host(problem, answer, {}).matches);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
