#include "commands/label_selector.h"

#include <algorithm>

#include "base/input_error.h"

namespace ksched::commands {
namespace {

class SelectorParser {
 public:
  SelectorParser(std::string_view text, std::string_view flag) : text_(text), rest_(text), flag_(flag) {}

  api::LabelSelector selector() {
    api::LabelSelector result;
    if (atEnd()) return result;
    do {
      result.matchExpressions.push_back(requirement());
    } while (take(","));
    if (!atEnd()) fail("a comma");
    return result;
  }

 private:
  using Op = api::SelectorOperator;

  api::Requirement requirement() {
    const bool absent = take("!");
    const Symbol key = word();
    if (key.empty()) fail("a label's key");
    if (absent) return {key, Op::DoesNotExist};
    if (take("==") || take("=")) return {key, Op::In, {word()}};
    if (take("!=")) return {key, Op::NotIn, {word()}};
    if (take(">")) return {key, Op::Gt, {number()}};
    if (take("<")) return {key, Op::Lt, {number()}};
    if (take("in")) return {key, Op::In, list()};
    if (take("notin")) return {key, Op::NotIn, list()};
    return {key, Op::Exists};
  }

  std::vector<Symbol> list() {
    if (!take("(")) fail("(");
    std::vector<Symbol> values;
    do {
      values.push_back(word());
    } while (take(","));
    if (!take(")")) fail(")");
    return values;
  }

  Symbol number() {
    const Symbol digits = word();
    if (!parseInteger(digits.text())) fail("a whole number");
    return digits;
  }

  Symbol word() {
    constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./";
    skipSpaces();
    const std::string_view found = rest_.substr(0, rest_.find_first_not_of(kLetters));
    rest_.remove_prefix(found.size());
    return Symbol(found);
  }

  bool take(std::string_view token) {
    skipSpaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  bool atEnd() {
    skipSpaces();
    return rest_.empty();
  }

  void skipSpaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }

  [[noreturn]] void fail(std::string_view wanted) const {
    throw InputError(concat(flag_, ": ", goQuoted(text_), " is not a label selector: expected ", wanted, " at ",
                            rest_.empty() ? "its end" : goQuoted(rest_)));
  }

  std::string_view text_;
  std::string_view rest_;
  std::string_view flag_;
};

}  // namespace

api::LabelSelector parseSelector(std::string_view text, std::string_view flag) {
  return SelectorParser(text, flag).selector();
}

}  // namespace ksched::commands
