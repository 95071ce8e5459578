#include "cel/parser.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/phrases.h"
#include "base/text.h"
#include "cel/functions.h"
#include "cel/lexer.h"
#include "cel/operators.h"

namespace ksched::cel {
namespace {

constexpr std::size_t kLongestSource = 10'240;  // the API server's limit
constexpr std::size_t kDeepestNesting = 100;

constexpr std::array<std::pair<std::string_view, Op>, 5> kLoopMacros{{{"all", Op::All},
                                                                      {"exists", Op::Exists},
                                                                      {"exists_one", Op::ExistsOne},
                                                                      {"filter", Op::Filter},
                                                                      {"map", Op::Transform}}};

NotModelled tooDeep() { return NotModelled(concat("nesting deeper than ", kDeepestNesting)); }

void addOperand(Expression& parent, Expression operand) {
  parent.height = std::max(parent.height, operand.height + 1);
  if (parent.height > kDeepestNesting) throw tooDeep();
  parent.operands.push_back(std::move(operand));
}

Expression combine(Op op, Expression first) {
  Expression parent{op};
  addOperand(parent, std::move(first));
  return parent;
}

Expression combine(Op op, Expression first, Expression second) {
  Expression parent = combine(op, std::move(first));
  addOperand(parent, std::move(second));
  return parent;
}

class Parser {
 public:
  explicit Parser(std::string_view source) : tokens_(tokenize(source)) {}

  Expression whole() {
    Expression root = expression();
    if (peek().kind != Token::Kind::End) throw unexpected();
    return root;
  }

 private:
  const Token& peek() const { return tokens_[at_]; }
  bool sees(std::string_view mark) const { return peek().kind == Token::Kind::Mark && peek().text == mark; }
  bool take(std::string_view mark) {
    if (!sees(mark)) return false;
    ++at_;
    return true;
  }
  void expect(std::string_view mark) {
    if (!take(mark)) throw unexpected();
  }
  std::string_view name() {
    if (peek().kind != Token::Kind::Name) throw unexpected();
    return tokens_[at_++].text;
  }
  NotModelled unexpected() const {
    if (peek().kind == Token::Kind::End) return NotModelled("an expression that ends too early");
    return badSyntax(goQuoted(peek().text), peek().offset);
  }

  Expression expression() {
    if (++depth_ > kDeepestNesting) throw tooDeep();
    Expression result = logical(Op::Or);
    if (take("?")) {
      result = combine(Op::Conditional, std::move(result), logical(Op::Or));
      expect(":");
      addOperand(result, expression());
    }
    --depth_;
    return result;
  }

  Expression logical(Op op) {
    const auto operand = [&] { return op == Op::Or ? logical(Op::And) : binary(0); };
    const std::string_view mark = op == Op::Or ? "||" : "&&";
    Expression first = operand();
    if (!sees(mark)) return first;
    Expression chain = combine(op, std::move(first));
    while (take(mark)) addOperand(chain, operand());
    return chain;
  }

  Expression binary(int lowestPrecedence) {
    Expression left = unary();
    while (true) {
      const auto* const found = std::find_if(kBinaryOperators.begin(), kBinaryOperators.end(),
                                             [&](const BinaryOperator& candidate) { return sees(candidate.mark); });
      if (found == kBinaryOperators.end() || found->precedence < lowestPrecedence) return left;
      ++at_;
      left = combine(found->op, std::move(left), binary(found->precedence + 1));
    }
  }

  Expression unary() {
    const std::string_view mark = sees("!") ? "!" : "-";
    bool odd = false;
    while (take(mark)) odd = !odd;
    Expression operand = primary();
    while (sees(".") || sees("[")) operand = suffixed(std::move(operand));
    if (!odd) return operand;
    return combine(mark == "!" ? Op::Not : Op::Negate, std::move(operand));
  }

  Expression suffixed(Expression target) {
    if (take("[")) {
      const Op op = take("?") ? Op::SelectOptional : Op::Select;
      Expression index = combine(op, std::move(target), expression());
      expect("]");
      return index;
    }
    expect(".");
    const Op op = take("?") ? Op::SelectOptional : Op::Select;
    const std::string_view field = name();
    if (op == Op::Select && take("(")) return method(std::move(target), field);
    return combine(op, std::move(target), {.literal = {std::string(field)}});
  }

  Expression primary() {
    if (peek().kind == Token::Kind::Literal) return {.literal = tokens_[at_++].literal};
    if (take("[")) return aggregate(Op::List, "]");
    if (take("{")) return aggregate(Op::Map, "}");
    if (take("(")) return closed(expression());

    std::string word(name());
    const auto variable = std::find(variables_.rbegin(), variables_.rend(), word);
    if (variable != variables_.rend() && !sees("(")) {
      return {.op = Op::Variable, .slot = static_cast<std::size_t>(variables_.rend() - variable) - 1};
    }
    if (take(".")) word += concat('.', name());
    if (!take("(")) throw NotModelled(concat("the name `", word, '`'));
    if (word == "has") return has();
    if (word == "cel.bind") return bind();
    return call({Op::Call}, word, Style::Global);
  }

  Expression closed(Expression inner) {
    expect(")");
    return inner;
  }

  Expression aggregate(Op op, std::string_view close) {
    Expression result{op};
    while (!sees(close)) {
      addOperand(result, expression());
      if (op == Op::Map) {
        expect(":");
        addOperand(result, expression());
      }
      if (!take(",")) break;
    }
    expect(close);
    return result;
  }

  Expression has() {
    Expression test = expression();
    if (test.op != Op::Select || tokens_[at_ - 1].kind != Token::Kind::Name) {
      throw NotModelled("has() of anything but a field");
    }
    test.op = Op::Has;
    return closed(std::move(test));
  }

  Expression bind() {
    const std::string_view variable = name();
    expect(",");
    return withVariable(Op::Bind, variable, expression());
  }

  // Reads ", BODY)", and for the `map` macro also ", TEST, BODY)".
  Expression withVariable(Op op, std::string_view variable, Expression source) {
    expect(",");
    variables_.push_back(variable);
    Expression result = combine(op, std::move(source), expression());
    if (op == Op::Transform && take(",")) addOperand(result, expression());
    variables_.pop_back();
    return closed(std::move(result));
  }

  Expression method(Expression target, std::string_view word) {
    for (const auto& [macro, op] : kLoopMacros) {
      if (word == macro) return withVariable(op, name(), std::move(target));
    }
    if (word == "orValue" || word == "or") {
      return closed(combine(word == "or" ? Op::OrOptional : Op::OrValue, std::move(target), expression()));
    }
    return call(combine(Op::Call, std::move(target)), word, Style::Method);
  }

  Expression call(Expression result, std::string_view word, Style style) {
    for (bool more = !sees(")"); more; more = take(",")) addOperand(result, expression());
    result.function = findFunction(word, style, result.operands.size());
    if (result.function == nullptr) throw NotModelled(concat("the function ", word, "()"));
    if (result.function->takesPattern() && result.operands[1].literal.is<std::string>()) {
      result.pattern = compilePattern(result.operands[1].literal.get<std::string>());
    }
    return closed(std::move(result));
  }

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::vector<std::string_view> variables_{"device"};
};

}  // namespace

Expression parse(std::string_view source) {
  if (source.size() > kLongestSource) {
    throw NotModelled(concat("an expression of more than ", counted(kLongestSource, "byte")));
  }
  return Parser(source).whole();
}

}  // namespace ksched::cel
