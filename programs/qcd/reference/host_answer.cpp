#include "programs/qcd/reference/host_answer.hpp"

#include <cmath>
#include <utility>

#include "programs/qcd/reference/wilson.hpp"

namespace wse::qcd {
namespace {

constexpr int even = 0;
constexpr int odd = 1;

/// By parity.
using Field = std::array<HalfField, 2>;

double squared_norm(const Spinor& spinor) {
  double total = 0;
  for (const ColourVector& vector : spinor) {
    total += std::norm(vector[0]) + std::norm(vector[1]) + std::norm(vector[2]);
  }
  return total;
}

double squared_norm(const HalfField& field) {
  double total = 0;
  for (const Spinor& spinor : field) {
    total += squared_norm(spinor);
  }
  return total;
}

class HostSolver {
 public:
  HostSolver(const Problem& problem, Precision precision, const CheckOptions& options)
      : problem_(problem),
        lattice_(problem.lattice()),
        precision_(precision),
        options_(options),
        wilson_(problem, options.threads) {}

  Answer run(std::span<const Convergence> like) && {
    if (problem_.task == Task::hop) {
      append(hopped_test_field());
    } else if (problem_.task == Task::solve) {
      append(solve(0, like[0].iterations));
    } else {
      answer_.values.resize(lattice_.extents[time_axis]);
      for (int source = 0; source < problem_.sources(); ++source) {
        add_to_correlator(solve(source, like[source].iterations));
      }
    }
    return std::move(answer_);
  }

  double residual_of(std::span<const double> values) {
    Field psi{zeros(), zeros()};
    for (std::size_t site = 0; site < lattice_.sites(); ++site) {
      for (ColourVector& vector : at(psi, site)) {
        for (Complex& entry : vector) {
          entry = {values[0], values[1]};
          values = values.subspan(2);
        }
      }
    }
    HalfField at_even = plus(psi[even], -problem_.kappa, wilson_.hop_to(even, psi[odd]));
    at_even[0][0][0] -= 1;
    return std::sqrt(squared_norm(at_even) +
                     squared_norm(plus(psi[odd], -problem_.kappa, wilson_.hop_to(odd, psi[even]))));
  }

 private:
  HalfField zeros() const { return HalfField(lattice_.sites() / 2); }

  Spinor& at(Field& field, std::size_t site) const {
    return field[parity_of(lattice_.site_at(site))][site / 2];
  }

  /// a + factor * b. Each inlined copy would take 10 KB of the binary.
  [[gnu::noinline]] HalfField plus(HalfField a, double factor, const HalfField& b) const {
    for (std::size_t site = 0; site < a.size(); ++site) {
      for (int spin = 0; spin < spins; ++spin) {
        for (int colour = 0; colour < colours; ++colour) {
          Complex& entry = a[site][spin][colour];
          entry += factor * b[site][spin][colour];
          entry = precision_ == Precision::fp32 ? Complex(std::complex<float>(entry)) : entry;
        }
      }
    }
    return a;
  }

  /// (1 - kappa^2 D D) psi, on even sites.
  HalfField preconditioned(const HalfField& psi, Wilson::Form form) {
    options_.on_progress();
    return plus(psi, -problem_.kappa * problem_.kappa,
                wilson_.hop_to(even, wilson_.hop_to(odd, psi, form), form));
  }

  Field hopped_test_field() {
    Field eta{zeros(), zeros()};
    for (std::size_t site = 0; site < lattice_.sites(); ++site) {
      at(eta, site) = test_field_at(site);
    }
    return {wilson_.hop_to(even, eta[odd]), wilson_.hop_to(odd, eta[even])};
  }

  Field solve(int source, int iterations) {
    // Past FP64's own rounding, a further step would divide 0 by 0.
    constexpr double exhausted = 1e-30;
    HalfField b = zeros();
    b[0][source / colours][source % colours] = 1;
    HalfField x = zeros();
    HalfField r = preconditioned(b, Wilson::Form::adjoint);
    HalfField p = r;
    const double first = squared_norm(r);
    double squared = first;
    for (int count = 0; count < iterations && squared > exhausted * first; ++count) {
      const HalfField v = preconditioned(p, Wilson::Form::plain);
      const double alpha = squared / squared_norm(v);
      x = plus(std::move(x), alpha, p);
      r = plus(std::move(r), -alpha, preconditioned(v, Wilson::Form::adjoint));
      const double before = std::exchange(squared, squared_norm(r));
      p = plus(r, squared / before, p);
    }
    const double left =
        squared_norm(plus(std::move(b), -1, preconditioned(x, Wilson::Form::plain)));
    answer_.sources.push_back({iterations, std::sqrt(squared / first), std::sqrt(left)});
    HalfField odd_sites = plus(zeros(), problem_.kappa, wilson_.hop_to(odd, x));
    return {std::move(x), std::move(odd_sites)};
  }

  void append(Field field) {
    for (std::size_t site = 0; site < lattice_.sites(); ++site) {
      for (const ColourVector& vector : at(field, site)) {
        for (const Complex entry : vector) {
          answer_.values.insert(answer_.values.end(), {entry.real(), entry.imag()});
        }
      }
    }
  }

  void add_to_correlator(Field field) {
    for (std::size_t site = 0; site < lattice_.sites(); ++site) {
      answer_.values[lattice_.site_at(site)[time_axis]] += squared_norm(at(field, site));
    }
  }

  const Problem& problem_;
  const Lattice& lattice_;
  Precision precision_;
  const CheckOptions& options_;
  Wilson wilson_;
  Answer answer_;
};

}  // namespace

Answer answer_on_host(const Problem& problem, std::span<const Convergence> like,
                      Precision precision, const CheckOptions& options) {
  return HostSolver(problem, precision, options).run(like);
}

double residual_on_host(const Problem& problem, const Answer& solution,
                        const CheckOptions& options) {
  return HostSolver(problem, Precision::fp64, options).residual_of(solution.values);
}

}  // namespace wse::qcd
