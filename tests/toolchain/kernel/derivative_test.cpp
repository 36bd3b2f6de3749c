#include <fmt/core.h>

#include <boost/test/unit_test.hpp>
#include <functional>
#include <random>

#include "tests/toolchain/kernel/kernel_run.hpp"

namespace wse::test {
namespace {

/// A smooth function of x and y with shared parts, as a kernel and in FP64 on the host.
class RandomFormula {
 public:
  using Host = std::function<double(double, double, double)>;

  explicit RandomFormula(unsigned seed) : random_(seed) {
    // Each stays small for small operands, and none has a kink or a pole.
    static const std::vector<std::pair<std::string, Host>> steps{
        {"{0} - {1} * 0.5", [](auto a, auto b, auto) { return a - b * 0.5; }},
        {"-{0} * {1} + 2 * {2}", [](auto a, auto b, auto c) { return -a * b + 2 * c; }},
        {"fma({0}, {1}, -{2})", [](auto a, auto b, auto c) { return a * b - c; }},
        {"{0} / (2 + {1} * {1})", [](auto a, auto b, auto) { return a / (2 + b * b); }},
        {"sqrt(1 + {0} * {0})", [](auto a, auto, auto) { return std::sqrt(1 + a * a); }},
        {"exp(sin({0}))", [](auto a, auto, auto) { return std::exp(std::sin(a)); }},
        {"log(2 + cos({0} + {1}))",
         [](auto a, auto b, auto) { return std::log(2 + std::cos(a + b)); }},
        {"pow(1 + {0} * {0}, sin({1}))",
         [](auto a, auto b, auto) { return std::pow(1 + a * a, std::sin(b)); }},
        {"pow(sin({0}), 3)", [](auto a, auto, auto) { return std::pow(std::sin(a), 3); }},
        {"atan2({0}, 2 + sin({1}))",
         [](auto a, auto b, auto) { return std::atan2(a, 2 + std::sin(b)); }},
        {"select(at[0] > 0, {0}, {1} * {2})", [](auto a, auto, auto) { return a; }},
        {"abs({0} - 1000) + min({1}, 1000) - 1000 + max(-1000, {2})",
         [](auto a, auto b, auto c) { return -a + b + c; }},
        {"sum(sin(f32(i) * {0}) * {1} for i in 0..3)",
         [](auto a, auto b, auto) { return (std::sin(a) + std::sin(2 * a)) * b; }},
        {"imag(complex({0}, {1}) / complex(2, {2}))",
         [](auto a, auto b, auto c) { return (2 * b - a * c) / (4 + c * c); }},
        {"product({0}, {1})", [](auto a, auto b, auto) { return a * b; }}};
    for (std::size_t made = 2; made < 8; ++made) {
      const auto& [text, host] = steps[random_() % steps.size()];
      const std::array<std::size_t, 3> from{made - 1, random_() % made, random_() % made};
      const auto name = [&](int i) { return fmt::format("v{}", from[i]); };
      source += fmt::format("let v{} = {}\n", made,
                            fmt::format(fmt::runtime(text), name(0), name(1), name(2)));
      steps_.emplace_back(host, from);
    }
  }

  double operator()(double x, double y) const {
    std::vector<double> values{x, y};
    for (const auto& [host, from] : steps_) {
      values.push_back(host(values[from[0]], values[from[1]], values[from[2]]));
    }
    return values.back();
  }

  /// Makes v7 from v0 and v1.
  std::string source;

 private:
  std::mt19937 random_;
  std::vector<std::pair<Host, std::array<std::size_t, 3>>> steps_;
};

using Surface = std::function<double(double, double)>;

Surface difference_quotient(const Surface& f, double dx, double dy) {
  return
      [=](double x, double y) { return (f(x + dx, y + dy) - f(x - dx, y - dy)) / (2 * (dx + dy)); };
}

/// The components of `expression`, after `lines`, where x is 2 and y is 3 at run time.
Values at_2_and_3(std::string_view lines, std::string_view expression) {
  return KernelRun(
      fmt::format("array at: f32[2] = [2, 3]\nlet x = at[0]\nlet y = at[1]\n{}\n"
                  "let wanted = {}\narray r: f32[length(wanted)]\nr = wanted",
                  lines, expression))["r"];
}

std::string formulas_of(const std::string& source, std::string_view part,
                        const std::string& name = "") {
  std::string shown;
  const auto keep = [&](std::string_view pass, const std::string& text) {
    shown = pass == part ? text : shown;
  };
  compile_kernel({"k.kernel", source}, wse3(), {.on_pass = keep, .shown_name = name});
  return shown;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(kernel_derivatives)

BOOST_AUTO_TEST_CASE(random_formulas_agree_with_differences) {
  const char* wanted = std::getenv("WSESIM_SEEDS");
  for (int seed = 0; seed < (wanted != nullptr ? std::stoi(wanted) : 24); ++seed) {
    const RandomFormula f(seed);
    BOOST_TEST_INFO_SCOPE(f.source);
    const KernelRun run(fmt::format(R"({}
      function product(a, b) {{ var p = a; p *= b; return p }}
      array at: f32[2] = [0.375, -0.625]
      array r: f32[5]
      let v0, v1 = vector(at)
      {}
      let by_x = derivative(v7, v0)
      r = v7, by_x, derivative(v7, v1), derivative(by_x, v0), derivative(by_x, v1))",
                                    seed % 2 == 0 ? "" : "allow fuse, reorder", f.source));
    constexpr double step = 1e-4;
    const Surface by_x = difference_quotient(f, step, 0);
    Values expected;
    for (const Surface& each :
         {Surface(f), by_x, difference_quotient(f, 0, step), difference_quotient(by_x, step, 0),
          difference_quotient(by_x, 0, step)}) {
      expected.push_back(each(0.375, -0.625));
    }
    check_close(run["r"], expected, 2e-3);
  }
}

BOOST_AUTO_TEST_CASE(a_name_is_apart_from_every_equal_value) {
  BOOST_TEST(at_2_and_3("let a = x\nlet b = x", "derivative(a * a * b + x, [a, b, x, y])") ==
             (Values{8, 4, 13, 0}));
  BOOST_TEST(at_2_and_3("allow fuse, reorder\nlet p = x * y", "[derivative(p + x * y, p)]") ==
             Values{1});
  BOOST_TEST(at_2_and_3("const a = 0.0\nparam b = 0.0", "derivative(a * x + b * y, [a, b])") ==
             (Values{2, 3}));
  BOOST_TEST(at_2_and_3("function by_first(a, b) { return derivative(a * a * b, a) }",
                        "[by_first(x, x)]") == Values{8});
}

BOOST_AUTO_TEST_CASE(a_power_of_zero_has_derivatives) {
  BOOST_TEST(at_2_and_3("let z = x - 2",
                        "[derivative(sum(pow(z, f32(i)) for i in 0..3), z), "
                        "derivative(pow(z, y), y), derivative(pow(z, y), z)]") ==
             (Values{1, 0, 0}));
}

BOOST_AUTO_TEST_CASE(a_derivative_can_be_of_any_order_and_shape) {
  BOOST_TEST(at_2_and_3("var d = x * x * x * x * x\nunroll for i in 0..4 { d = derivative(d, x) }",
                        "[d, derivative(d, x), derivative(derivative(d, x), x)]") ==
             (Values{240, 120, 0}));
  BOOST_TEST(at_2_and_3("let p = [x, y]\nlet j = derivative([p[0] * p[1], p[1]], p)",
                        "[j[0][0], j[0][1], j[1][0], j[1][1]]") == (Values{3, 2, 0, 1}));
  BOOST_TEST(at_2_and_3("let z = complex(x, y)\nlet d = derivative(z * z * z, z)",
                        "[real(d), imag(d)]") == (Values{-15, 36}));
  BOOST_TEST(
      at_2_and_3("let h = f16(x)", "[derivative(f32(h * h) * y, x), derivative(f32(h * h), h)]") ==
      (Values{12, 4}));
}

BOOST_AUTO_TEST_CASE(the_side_that_is_not_chosen_spoils_nothing) {
  BOOST_TEST(at_2_and_3("", "[derivative(select(x > y, sqrt(x - y), x * y), x)]") == Values{3});
}

BOOST_AUTO_TEST_CASE(a_sum_is_differentiated_with_the_elements_that_it_read) {
  BOOST_TEST(at_2_and_3(R"(
    array a: f32[2][3] = [1, 2, 3, 4, 5, 6]
    var v = x
    let s = sum(sum(a[i][j] * v for j in 0..i32(y)) * v for i in 0..2)
    a[0][0] = 100)",
                        "[s, derivative(s, v), derivative(derivative(s, v), v), derivative(sum(x * "
                        "y for i in 0..1), x)]") == (Values{84, 84, 42, 3}));
}

BOOST_AUTO_TEST_CASE(newtons_method_differentiates_by_a_variable) {
  check_close(
      at_2_and_3("var r0 = x\nfor i in 0..6 { let f = r0 * r0 - y; r0 -= f / derivative(f, r0) }",
                 "[r0]"),
      {std::sqrt(3)});
}

BOOST_AUTO_TEST_CASE(what_cannot_be_followed_is_refused_and_not_taken_for_zero) {
  const std::string start = "array a: f32[4]\nlet x = a[0]\nvar v = x\n";
  for (const char* lines :
       {"if x > 0 { v = x * x }\na[1] = derivative(v, x)",
        "for i in 0..3 { v *= x }\na[1] = derivative(v, x)",
        "var w = 0.0\nfor i in 0..3 { a[i] = derivative(w, x); w = x * x }",
        "var u = 0.0\nvar w = 0.0\nfor i in 0..3 { u = w; w = x }\na[1] = derivative(u, x)",
        "a[2] = x * x\na[1] = derivative(a[2], x)",
        "noinline function f(t) { return t * t }\na[1] = derivative(f(x), x)",
        "noinline function f() { return v }\na[1] = derivative(f(), x)",
        "function f(t) { if t > 0 { return t }\nreturn -t }\na[1] = derivative(f(x), x)"}) {
    check_cause(start + lines, "may depend on 'x' through");
  }
  check_cause(start + "let f = v * v\nv = 1\na[1] = derivative(f, v)",
              "k.kernel:6:8: 'v' may have changed");
  check_cause(start + "a[1] = derivative(x, a[0])", "taken by a name");
  check_cause(start + "let n = 2\na[1] = derivative(x, n)", "'n' is an integer");
  check_cause(start + "a[1] = derivative(i32(x), x)", "an integer has no derivative");
}

BOOST_AUTO_TEST_CASE(a_derivative_that_grows_without_end_is_refused) {
  check_cause(
      "let x = f32(clock())\nvar v = exp(sin(x) / x)\nunroll for i in 0..99 { v = derivative(v, x) "
      "}",
      "more than 500000 operations");
}

BOOST_AUTO_TEST_CASE(derivatives_are_simplified_and_share_one_division) {
  const Translation kernel =
      compiled("array a: f32[3]\nlet p = vector(a)\na = derivative(3 * p[0] + p[1] * p[1] - 7, p)");
  BOOST_TEST(count_of("fmul", kernel) == 1);
  BOOST_TEST(count_of("fadd", kernel) + count_of("fsub", kernel) == 0);
  BOOST_TEST(
      count_of("fdiv",
               compiled("array a: f32[3]\nlet p = vector(a)\na = derivative(log(dot(p, p)), p)")) ==
      1);
}

BOOST_AUTO_TEST_CASE(formulas_print_as_latex_and_as_a_graph) {
  const std::string source = R"(
    array a: f32[2]
    let omega_p = a[0]
    let f = (omega_p - 1) * sqrt(omega_p) / exp(-2e-7 * omega_p)
    let g = sin(omega_p * omega_p)
    a[1] = derivative(g, omega_p))";
  BOOST_TEST(formulas_of(source, "latex") == R"(\begin{align*}
\omega_{p} &= a_{0} \\
f &= \frac{\left(\omega_{p} - 1\right) \, \sqrt{\omega_{p}}}{e^{\left(-2 \cdot 10^{-7}\right) \, \omega_{p}}} \\
g &= \sin\left(\omega_{p}^{2}\right) \\
a_{1} &= 2 \, \omega_{p} \, \cos\left(\omega_{p}^{2}\right)
\end{align*}
)");
  const std::string graph = formulas_of(source, "graphviz", "g");
  BOOST_TEST(std::ranges::count(graph, '>') == 5, graph);
  BOOST_TEST(graph.find("[label=\"sin\"") != std::string::npos);
  BOOST_CHECK_THROW(formulas_of(source, "latex", "h"), Refusal);
}

BOOST_AUTO_TEST_CASE(shared_parts_are_printed_once) {
  std::string source = "array a: f32[1]\nlet x = a[0]\nlet f = ";
  std::string nested = "x";
  for (int i = 0; i < 12; ++i) {
    nested = fmt::format("sqrt({} + x)", nested);
  }
  source += nested + "\nlet d = derivative(derivative(derivative(f, x), x), x)";
  BOOST_TEST(formulas_of(source, "latex").size() < 40'000U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
