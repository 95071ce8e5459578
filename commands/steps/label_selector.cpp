#include "commands/steps/label_selector.h"

#include "base/input_error.h"
#include "base/text_cursor.h"

namespace ksched::commands {
namespace {

class SelectorParser {
 public:
  SelectorParser(std::string_view text, std::string_view flag) : text_(text), in_(text), flag_(flag) {}

  api::LabelSelector selector() {
    api::LabelSelector result;
    if (in_.atEnd()) return result;
    do {
      result.matchExpressions.push_back(requirement());
    } while (in_.take(","));
    if (!in_.atEnd()) fail("a comma");
    return result;
  }

 private:
  using Op = api::SelectorOperator;

  api::Requirement requirement() {
    const bool absent = in_.take("!");
    const Symbol key = word();
    if (key.empty()) fail("a label's key");
    if (absent) return {key, Op::DoesNotExist};
    if (in_.take("==") || in_.take("=")) return {key, Op::In, {word()}};
    if (in_.take("!=")) return {key, Op::NotIn, {word()}};
    if (in_.take(">")) return {key, Op::Gt, {number()}};
    if (in_.take("<")) return {key, Op::Lt, {number()}};
    if (in_.take("in")) return {key, Op::In, list()};
    if (in_.take("notin")) return {key, Op::NotIn, list()};
    return {key, Op::Exists};
  }

  std::vector<Symbol> list() {
    if (!in_.take("(")) fail("(");
    std::vector<Symbol> values;
    do {
      values.push_back(word());
    } while (in_.take(","));
    if (!in_.take(")")) fail(")");
    return values;
  }

  Symbol number() {
    const Symbol digits = word();
    if (!parseInteger(digits.text())) fail("a whole number");
    return digits;
  }

  Symbol word() {
    constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./";
    return Symbol(in_.takeRunOf(kLetters));
  }

  [[noreturn]] void fail(std::string_view wanted) const {
    throw InputError(concat(flag_, ": ", goQuoted(text_), " is not a label selector: expected ", wanted, " at ",
                            in_.rest().empty() ? "its end" : goQuoted(in_.rest())));
  }

  std::string_view text_;
  TextCursor in_;
  std::string_view flag_;
};

}  // namespace

api::LabelSelector parseSelector(std::string_view text, std::string_view flag) {
  return SelectorParser(text, flag).selector();
}

}  // namespace ksched::commands
