#include "cel/evaluator.h"

#include "cel/functions.h"
#include "cel/operators.h"

namespace ksched::cel {
namespace {

// && and ||, and the macros built on them: one decisive operand outweighs the errors of all others.
class Junction {
 public:
  explicit Junction(bool decisive) : decisive_(decisive), result_{!decisive} {}

  // Whether the result is now certain.
  bool add(Value operand) {
    if (operand.is<bool>()) {
      if (operand.get<bool>() != decisive_) return false;
      result_ = std::move(operand);
      return true;
    }
    if (!result_.is<Error>()) result_ = operand.is<Error>() ? std::move(operand) : noSuchOverload();
    return false;
  }
  const Value& result() const { return result_; }

 private:
  bool decisive_;
  Value result_;
};

class Evaluator {
 public:
  explicit Evaluator(Value device) { variables_.push_back(std::move(device)); }

  Value run(const Expression& node) { return charged(dispatch(node), budget_); }

 private:
  Value dispatch(const Expression& node) {
    switch (node.op) {
      case Op::Literal:
        return node.literal;
      case Op::Variable:
        return variables_[node.slot];
      case Op::And:
      case Op::Or:
        return junction(node);
      case Op::Conditional:
        return conditional(node);
      case Op::OrValue:
      case Op::OrOptional:
        return fallback(node);
      case Op::Bind:
        return runWith(run(node.operands[0]), node.operands[1]);
      case Op::All:
      case Op::Exists:
      case Op::ExistsOne:
      case Op::Filter:
      case Op::Transform:
        return loop(node);
      default:
        return strict(node);
    }
  }

  // For all that fail with their first failing operand.
  Value strict(const Expression& node) {
    if (node.op == Op::In && node.operands[1].op == Op::List && node.operands[1].operands.empty()) return {false};
    std::vector<Value> values;
    values.reserve(node.operands.size());
    for (const Expression& operand : node.operands) {
      if (values.emplace_back(run(operand)).is<Error>()) return values.back();
    }
    switch (node.op) {
      case Op::List:
        return listValue(std::move(values));
      case Op::Map:
        return pairUp(values);
      case Op::Select:
      case Op::SelectOptional:
      case Op::Has:
        return applySelect(node.op, values[0], values[1], budget_);
      case Op::Not:
      case Op::Negate:
        return applyUnary(node.op, values[0]);
      case Op::Call:
        return invoke(*node.function, {values, budget_, node.pattern.get()});
      default:
        return applyBinary(node.op, values[0], values[1], budget_);
    }
  }

  Value pairUp(const std::vector<Value>& keysAndValues) {
    std::vector<std::pair<Value, Value>> entries;
    for (std::size_t i = 0; i < keysAndValues.size(); i += 2) {
      const Value& key = keysAndValues[i];
      if (order(key, key) != std::partial_ordering::equivalent) throw NotModelled("a map with a key of this type");
      for (const auto& earlier : entries) {
        if (equal(earlier.first, key, budget_).value_or(false)) throw NotModelled("a map that repeats a key");
      }
      entries.emplace_back(key, keysAndValues[i + 1]);
    }
    return mapValue(std::move(entries));
  }

  Value junction(const Expression& node) {
    Junction junction(node.op == Op::Or);
    for (const Expression& operand : node.operands) {
      if (junction.add(run(operand))) break;
    }
    return junction.result();
  }

  Value conditional(const Expression& node) {
    Value condition = run(node.operands[0]);
    if (condition.is<bool>()) return run(node.operands[condition.get<bool>() ? 1 : 2]);
    return condition.is<Error>() ? condition : noSuchOverload();
  }

  Value fallback(const Expression& node) {
    Value first = run(node.operands[0]);
    if (first.is<Error>()) return first;
    if (!first.is<Optional>()) throw NotModelled("or() or orValue() of a value that is not optional");
    const auto& value = first.get<Optional>().value;
    if (!value) return run(node.operands[1]);
    return node.op == Op::OrValue ? *value : first;
  }

  Value runWith(Value variable, const Expression& body) {
    variables_.push_back(std::move(variable));
    Value result = run(body);
    variables_.pop_back();
    return result;
  }

  Value loop(const Expression& node) {
    Value range = run(node.operands[0]);
    if (range.is<Error>()) return range;
    if (const auto* map = range.as<MapPtr>()) range = listValue((*map)->keys());
    if (!range.is<ListPtr>()) throw NotModelled("a macro over a value that is no list or map");
    const std::vector<Value>& items = *range.get<ListPtr>();
    budget_.spend(items.size());
    if (node.op != Op::All && node.op != Op::Exists) return collect(node, items);

    Junction junction(node.op == Op::Exists);
    for (const Value& item : items) {
      if (junction.add(runWith(charged(item, budget_), node.operands[1]))) break;
    }
    return junction.result();
  }

  Value collect(const Expression& node, const std::vector<Value>& items) {
    std::vector<Value> kept;
    for (const Value& item : items) {
      Value result = runWith(charged(item, budget_), node.operands[1]);
      if (result.is<Error>()) return result;
      if (node.op != Op::Transform || node.operands.size() > 2) {
        if (!result.is<bool>()) return noSuchOverload();
        if (!result.get<bool>()) continue;
        result = node.op == Op::Transform ? runWith(item, node.operands[2]) : item;
        if (result.is<Error>()) return result;
      }
      kept.push_back(std::move(result));
    }
    return node.op == Op::ExistsOne ? Value{kept.size() == 1} : listValue(std::move(kept));
  }

  std::vector<Value> variables_;
  Budget budget_;
};

}  // namespace

Value evaluate(const Expression& root, Value device) { return Evaluator(std::move(device)).run(root); }

}  // namespace ksched::cel
