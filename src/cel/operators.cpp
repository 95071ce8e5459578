#include "cel/operators.h"

#include <algorithm>
#include <limits>
#include <type_traits>

#include "base/text.h"

namespace ksched::cel {
namespace {

// The error names the operator only if the left type has no such operator at all.
Value wrongOperands(Op op, bool leftTypeHasIt) {
  if (leftTypeHasIt) return noSuchOverload();
  const auto* const found = std::find_if(kBinaryOperators.begin(), kBinaryOperators.end(),
                                         [op](const BinaryOperator& candidate) { return candidate.op == op; });
  return errorValue(concat("no such overload: _", found->mark, '_'));
}

Value applyRelation(Op op, const Value& left, const Value& right) {
  const std::optional<std::partial_ordering> found = order(left, right);
  if (!found) return wrongOperands(op, order(left, left).has_value());
  if (*found == std::partial_ordering::unordered) return errorValue("NaN values cannot be ordered");
  if (std::is_eq(*found)) return {op == Op::LessOrEqual || op == Op::GreaterOrEqual};
  return {std::is_lt(*found) == (op == Op::Less || op == Op::LessOrEqual)};
}

Value applyIn(const Value& item, const Value& container, Budget& budget) {
  if (const auto* map = container.as<MapPtr>()) return {(*map)->contains(item, budget)};
  if (!container.is<ListPtr>()) return noSuchOverload();
  const std::vector<Value>& list = *container.get<ListPtr>();
  // The real evaluator hashes the item to look it up among literals, and a version makes that panic.
  if (item.is<Semver>() && !list.empty() && !list[0].is<Semver>()) {
    throw NotModelled("a version `in` a list of another type");
  }
  return {std::any_of(list.begin(), list.end(),
                      [&](const Value& entry) { return equal(item, entry, budget).value_or(false); })};
}

template <class Integer>
Value integerArithmetic(Op op, Integer a, Integer b) {
  Integer result = 0;
  bool overflow = false;
  if (op == Op::Add) {
    overflow = __builtin_add_overflow(a, b, &result);
  } else if (op == Op::Subtract) {
    overflow = __builtin_sub_overflow(a, b, &result);
  } else if (op == Op::Multiply) {
    overflow = __builtin_mul_overflow(a, b, &result);
  } else {
    if (b == 0) return errorValue(op == Op::Divide ? "division by zero" : "modulus by zero");
    if constexpr (std::is_signed_v<Integer>) overflow = a == std::numeric_limits<Integer>::min() && b == -1;
    if (!overflow) result = op == Op::Divide ? a / b : a % b;
  }
  if (overflow) return errorValue(std::is_signed_v<Integer> ? "integer overflow" : "unsigned integer overflow");
  return {result};
}

double doubleArithmetic(Op op, double a, double b) {
  if (op == Op::Add) return a + b;
  if (op == Op::Subtract) return a - b;
  return op == Op::Multiply ? a * b : a / b;
}

Value applyArithmetic(Op op, const Value& left, const Value& right, Budget& budget) {
  const bool leftTypeHasIt = left.is<std::int64_t>() || left.is<std::uint64_t>() ||
                             (left.is<double>() && op != Op::Modulo) ||
                             (op == Op::Add && (left.is<std::string>() || left.is<ListPtr>()));
  if (!leftTypeHasIt || left.held.index() != right.held.index()) {
    return wrongOperands(op, leftTypeHasIt || left.is<std::string>());
  }
  if (const auto* a = left.as<std::int64_t>()) return integerArithmetic(op, *a, right.get<std::int64_t>());
  if (const auto* a = left.as<std::uint64_t>()) return integerArithmetic(op, *a, right.get<std::uint64_t>());
  if (const auto* a = left.as<double>()) return {doubleArithmetic(op, *a, right.get<double>())};
  if (const auto* a = left.as<std::string>()) return {*a + right.get<std::string>()};
  std::vector<Value> items;
  for (const Value* side : {&left, &right}) {
    for (const Value& item : *side->get<ListPtr>()) items.push_back(charged(item, budget));
  }
  return listValue(std::move(items));
}

std::optional<Value> lookUp(const Value& container, const Value& key, Budget& budget) {
  if (const auto* map = container.as<MapPtr>()) return (*map)->find(key, budget);
  if (!container.is<ListPtr>()) return std::nullopt;
  if (!key.is<std::int64_t>()) throw NotModelled(concat("a list index of type ", typeName(key)));
  const std::vector<Value>& list = *container.get<ListPtr>();
  const auto index = static_cast<std::size_t>(key.get<std::int64_t>());
  return index < list.size() ? std::optional(list[index]) : std::nullopt;
}

Value absentKey(const Value& container, const Value& key) {
  if (const auto* text = key.as<std::string>()) return errorValue(concat(kNoSuchKey, *text));
  if (!key.is<std::int64_t>()) throw NotModelled(concat("a missing key of type ", typeName(key)));
  return errorValue(concat(container.is<ListPtr>() ? "index out of bounds: " : kNoSuchKey, key.get<std::int64_t>()));
}

}  // namespace

Value applyBinary(Op op, const Value& left, const Value& right, Budget& budget) {
  switch (op) {
    case Op::Equal: {
      const std::optional<bool> same = equal(left, right, budget);
      return same ? Value{*same} : noSuchOverload();
    }
    case Op::NotEqual:
      return {!equal(left, right, budget).value_or(false)};
    case Op::Less:
    case Op::LessOrEqual:
    case Op::Greater:
    case Op::GreaterOrEqual:
      return applyRelation(op, left, right);
    case Op::In:
      return applyIn(left, right, budget);
    default:
      return applyArithmetic(op, left, right, budget);
  }
}

Value applyUnary(Op op, const Value& operand) {
  if (op == Op::Not) return operand.is<bool>() ? Value{!operand.get<bool>()} : noSuchOverload();
  if (const auto* number = operand.as<std::int64_t>()) return integerArithmetic<std::int64_t>(Op::Subtract, 0, *number);
  if (const auto* number = operand.as<double>()) return {-*number};
  return operand.is<bool>() || operand.is<std::string>() ? noSuchOverload() : errorValue("no such overload: -_");
}

Value applySelect(Op op, const Value& container, const Value& key, Budget& budget) {
  // Once a selection is optional, so are those after it.
  const auto* optional = container.as<Optional>();
  const Value* target = optional != nullptr ? optional->value.get() : &container;
  std::optional<Value> found = target != nullptr ? lookUp(*target, key, budget) : std::nullopt;
  if (found && found->is<Error>()) return *found;
  if (op == Op::Has) return {found.has_value()};
  if (op == Op::SelectOptional || optional != nullptr) return optionalValue(std::move(found));
  return found ? std::move(*found) : absentKey(container, key);
}

}  // namespace ksched::cel
