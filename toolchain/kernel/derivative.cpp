#include "toolchain/kernel/derivative.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "toolchain/kernel/real_algebra.hpp"

namespace wse::compiler::kernel {
namespace {

using FormulaSet = std::set<Formula, IsOlder>;

/// The formulas that `admits`, from the roots on, and below those that `opens`.
template <class Admits, class Opens>
FormulaSet reachable(std::vector<Formula> roots, const Admits& admits, const Opens& opens) {
  FormulaSet found;
  while (!roots.empty()) {
    const Formula next = roots.back();
    roots.pop_back();
    if (admits(next) && found.insert(next).second && opens(next)) {
      roots.insert(roots.end(), next->operands.begin(), next->operands.end());
    }
  }
  return found;
}

/// One derivative. Null stands for 0.
class ChainRule {
  using Kind = FormulaNode::Kind;

 public:
  ChainRule(Formulas& formulas, Formula name, const Token& at)
      : formulas_(formulas), algebra_(formulas, at), name_(name), at_(at) {}

  /// `parts` are all that lie between the value and the name.
  Formula run(Formula value, const FormulaSet& parts) {
    dependent_.insert(name_);
    own_derivatives_[name_] = algebra_.constant(1);
    for (const Formula part : parts) {
      const auto is_dependent = [this](Formula operand) { return dependent_.contains(operand); };
      if (part->kind != Kind::opaque && std::ranges::any_of(part->operands, is_dependent)) {
        dependent_.insert(part);
        if (needs_own_derivative(part)) {
          own_derivatives_[part] = own_derivative(part);
        }
      }
    }
    return derivative_of(value);
  }

 private:
  static bool needs_own_derivative(Formula part) {
    return part->kind == Kind::sum || part->op == Op::select || part->op == Op::minimum ||
           part->op == Op::maximum || part->op == Op::convert;
  }

  Formula own_derivative(Formula part) {
    const std::vector<Formula>& operands = part->operands;
    const ElementType type = formulas_.type_of(part);
    if (part->kind == Kind::sum || part->op == Op::convert) {
      const Formula inner = derivative_of(operands[0]);
      if (inner == nullptr) {
        return nullptr;
      }
      return part->kind == Kind::sum
                 ? formulas_.sum_beside(part, formulas_.as(type, inner, at_), at_)
                 : formulas_.convert(type, inner, at_);
    }
    const Formula first = derivative_of(operands[operands.size() - 2]);
    const Formula second = derivative_of(operands.back());
    if (part->op == Op::select) {
      return algebra_.choose(operands[0], first, second, type);
    }
    const Formula takes_second =
        formulas_.apply_sign(part->op == Op::minimum ? "<" : ">", operands[1], operands[0], at_);
    return algebra_.choose(takes_second, second, first, type);
  }

  Formula derivative_of(Formula value) {
    if (!dependent_.contains(value)) {
      return nullptr;
    }
    // The derivative of the value by each part. The youngest part has all its users behind it.
    std::map<Formula, Formula, IsOlder> weights{{value, algebra_.constant(1)}};
    Formula total = nullptr;
    while (!weights.empty()) {
      const auto entry = weights.extract(std::prev(weights.end()));
      const Formula part = entry.key();
      if (const auto own = own_derivatives_.find(part); own != own_derivatives_.end()) {
        total = algebra_.add(total, algebra_.multiply(entry.mapped(), own->second));
        continue;
      }
      // What an operand gets twice, as that of x * x does, is gathered first.
      std::map<Formula, Formula, IsOlder> shares;
      for (std::size_t i = 0; i < part->operands.size(); ++i) {
        if (dependent_.contains(part->operands[i])) {
          Formula& share = shares[part->operands[i]];
          share = algebra_.add(share, weigh(part, i, entry.mapped()));
        }
      }
      for (const auto& [operand, share] : shares) {
        weights[operand] = algebra_.add(weights[operand], share);
      }
    }
    return total;
  }

  /// The weight times the derivative of the part by one of its operands.
  Formula weigh(Formula part, std::size_t operand, Formula weight) {
    if (part->kind == Kind::elementary) {
      return algebra_.multiply(weight, elementary_slope(part, operand));
    }
    if (part->kind != Kind::operation || part->op == Op::add) {
      return weight;
    }
    const std::vector<Formula>& operands = part->operands;
    if (part->op == Op::subtract || part->op == Op::negate) {
      return operand + 1 == operands.size() ? algebra_.negate(weight) : weight;
    }
    if (part->op == Op::multiply) {
      return algebra_.multiply(weight, operands[1 - operand]);
    }
    if (part->op == Op::multiply_add) {
      return operand == 0 ? weight : algebra_.multiply(weight, operands[3 - operand]);
    }
    if (part->op == Op::divide) {
      const Formula by_dividend = algebra_.multiply(weight, algebra_.reciprocal(operands[1]));
      return operand == 0 ? by_dividend : algebra_.negate(algebra_.multiply(by_dividend, part));
    }
    if (part->op == Op::square_root) {
      return algebra_.multiply(algebra_.multiply(algebra_.constant(0.5), weight),
                               algebra_.reciprocal(part));
    }
    if (part->op == Op::absolute) {
      const Formula is_negative = formulas_.apply_sign("<", operands[0], algebra_.constant(0), at_);
      return algebra_.choose(is_negative, algebra_.negate(weight), weight, formulas_.type_of(part));
    }
    throw std::logic_error(fmt::format("'{}' has no derivative", name_of(part->op)));
  }

  /// The base of a power, or 1 where it is 0 and `also` is too. That keeps 0 from meeting infinity.
  Formula base_or_one(Formula power, Formula also) {
    const Formula base = power->operands.front();
    if (formulas_.known(base).value_or(0) != 0 || formulas_.known(also).value_or(0) != 0) {
      return base;
    }
    const auto is_zero = [&](Formula value) {
      return formulas_.apply_sign("==", value, algebra_.constant(0), at_);
    };
    const ElementType type = formulas_.type_of(power);
    const Formula at_zero = algebra_.choose(is_zero(also), algebra_.constant(1), base, type);
    return algebra_.choose(is_zero(base), at_zero, base, type);
  }

  Formula slope_by_base(Formula power) {
    const Formula exponent = power->operands.back();
    const Formula lowered = algebra_.add(exponent, algebra_.constant(-1));
    return algebra_.multiply(exponent, algebra_.power(base_or_one(power, exponent), lowered));
  }

  Formula slope_by_exponent(Formula power) {
    const Formula base = base_or_one(power, algebra_.constant(0));
    return algebra_.multiply(power, formulas_.apply(Elementary::log, {base}, at_));
  }

  Formula elementary_slope(Formula part, std::size_t operand) {
    const Formula first = part->operands.front();
    const Formula last = part->operands.back();
    switch (part->function) {
      case Elementary::exp:
        return part;
      case Elementary::log:
        return algebra_.reciprocal(first);
      case Elementary::sin:
        return formulas_.apply(Elementary::cos, {first}, at_);
      case Elementary::cos:
        return algebra_.negate(formulas_.apply(Elementary::sin, {first}, at_));
      case Elementary::pow:
        return operand == 0 ? slope_by_base(part) : slope_by_exponent(part);
      case Elementary::atan2: {
        const Formula rise_squared = algebra_.multiply(first, first);
        const Formula scale =
            algebra_.reciprocal(algebra_.add(rise_squared, algebra_.multiply(last, last)));
        return algebra_.multiply(operand == 0 ? last : algebra_.negate(first), scale);
      }
    }
    throw std::logic_error("not an elementary function");
  }

  Formulas& formulas_;
  RealAlgebra algebra_;
  Formula name_;
  const Token& at_;
  FormulaSet dependent_;
  std::map<Formula, Formula, IsOlder> own_derivatives_;
};

/// Whether the value is made of what the name's variable held at another time.
bool uses_other_value(Formula value, Formula name) {
  const auto opens = [](Formula part) {
    return part->variable == none && part->kind != FormulaNode::Kind::opaque;
  };
  const auto is_of_variable = [&](Formula part) { return part->variable == name->variable; };
  const auto all = [](Formula /*part*/) { return true; };
  return name->variable != none &&
         std::ranges::any_of(reachable({value}, all, opens), is_of_variable);
}

}  // namespace

Formula Derivatives::take(Formula value, Formula name, const Token& at) {
  const auto is_opaque = [](Formula part) { return part->kind == FormulaNode::Kind::opaque; };
  const FormulaSet parts = reachable(
      {value}, [&](Formula part) { return part->id >= name->id && formulas_.is_real(part); },
      [&](Formula part) { return !is_opaque(part); });
  if (!parts.contains(name) && uses_other_value(value, name)) {
    refuse(at, fmt::format("'{0}' may have changed since this value was computed; copy '{0}' with "
                           "'let', and use the copy",
                           name->label));
  }
  Assumption assumption{.name = name, .at = at, .formulas = formulas_.size()};
  std::ranges::copy_if(parts, std::back_inserter(assumption.opaque), is_opaque);
  check(assumption);
  assumptions_.push_back(std::move(assumption));

  Formula result = ChainRule(formulas_, name, at).run(value, parts);
  result = result != nullptr ? result : formulas_.literal(0.0);
  return std::holds_alternative<NodeId>(value->value)
             ? formulas_.as(formulas_.type_of(value), result, at)
             : result;
}

void Derivatives::end_loop(int first) const {
  for (auto made = assumptions_.rbegin(); made != assumptions_.rend() && made->formulas > first;
       ++made) {
    // A name from inside the loop is a new one in each round.
    if (made->name->id < first) {
      check(*made);
    }
  }
}

void Derivatives::check(const Assumption& assumption) const {
  const Formula name = assumption.name;
  const FormulaSet sources = reachable(
      assumption.opaque,
      [&](Formula part) { return part->id >= name->id && formulas_.is_real(part); },
      [](Formula /*part*/) { return true; });
  if (sources.contains(name)) {
    refuse(assumption.at,
           fmt::format("this value may depend on '{}' through an array, a noinline function, or a "
                       "run-time 'if' or loop, which 'derivative' does not follow; use 'let', "
                       "'select', 'sum' and 'unroll'",
                       name->label));
  }
}

}  // namespace wse::compiler::kernel
