#include "diff/validate.h"

#include "api/object.h"
#include "base/input_error.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "diff/outcome_shape.h"
#include "diff/shape.h"

namespace ksched::diff {
namespace {

using doc::Tree;

std::string hintAmong(std::string_view typed, const std::vector<std::string>& known) {
  const std::vector<std::string> near = nearSpellings(typed, known, 1);
  return near.empty() ? concat("; it is none of ", join(known, ", ")) : didYouMean(near);
}

class Validator {
 public:
  explicit Validator(bool allowsOperators) : allowsOperators_(allowsOperators) {}

  void checkOutcome(const Tree& outcome) {
    if (!outcome.isObject()) fail(outcome, concat("expected an Outcome, not ", describe(outcome.type())));
    checkHeader(outcome, "kind", "Outcome");
    checkHeader(outcome, "apiVersion", api::kOwnApiVersion);
    checkMembers(outcome, outcomeShape());
  }

 private:
  void checkHeader(const Tree& outcome, std::string_view key, std::string_view wanted) const {
    const Tree* value = outcome.find(key);
    if (value != nullptr && value->text() != wanted) {
      fail(*value, concat(key, ": expected ", wanted, ", not ", goQuoted(value->text())));
    }
  }

  void check(const Tree& value, const Shape& shape) {
    if (shape.form == Form::Ignored || value.isNull()) return;
    if (allowsOperators_ && oneOfIn(value) != nullptr) return checkOneOf(*oneOfIn(value), shape);
    if (allowsOperators_ && betweenIn(value) != nullptr) return checkBetween(*betweenIn(value), shape);
    if (value.type() != shape.type()) {
      const bool needsQuotes = shape.type() == doc::Type::String && !value.text().empty();
      fail(value, concat("expected ", describe(shape.type()), ", not ", describe(value.type()),
                         needsQuotes ? "; put it in quotes" : ""));
    }
    if (shape.hasMembers()) checkMembers(value, shape);
    if (shape.isList()) {
      for (const Tree& item : value) check(item, shape.children.front());
    }
    if (!shape.choices.empty() && !value.text().empty() && !contains(shape.choices, value.text())) {
      fail(value, concat("unknown value ", goQuoted(value.text()), hintAmong(value.text(), shape.choices)));
    }
  }

  void checkMembers(const Tree& value, const Shape& shape) {
    for (const Tree& member : value) {
      const Shape* inner = shape.memberFor(member);
      if (member.key().starts_with('$')) {
        fail(member, allowsOperators_ ? concat(member.key(), ": the operators are $oneOf and $between, each by itself")
                                      : concat(member.key(), ": only an expected file can have operators"));
      }
      if (inner == nullptr) failOnKey(member, shape);
      path_.push_back(member.key());
      // Deeper down, a repeated key may override what a merge key brought in.
      if (member.repeatsKey && path_.size() <= 2) fail(member, "is stated twice, and the first would go unchecked");
      if (shape.form == Form::Entries) checkEntry(member, shape);
      check(member, *inner);
      path_.pop_back();
    }
  }

  void checkEntry(const Tree& entry, const Shape& section) const {
    if (section.hasNamespaces && entry.key().find('/') == std::string::npos)
      fail(entry, "the key must be namespace/name");
    if (allowsOperators_ && entry.empty() && entry.text().empty()) fail(entry, "states nothing");
  }

  void checkOneOf(const Tree& options, const Shape& shape) {
    if (!options.isArray() || options.empty()) fail(options, "$oneOf takes a list of one value or more");
    for (const Tree& option : options) check(option, shape);
  }

  void checkBetween(const Tree& bounds, const Shape& shape) const {
    if (!bounds.isArray() || bounds.size() != 2 || !bounds.children()[0].isNumber() ||
        !bounds.children()[1].isNumber() || bounds.children()[0].asDouble() > bounds.children()[1].asDouble()) {
      fail(bounds, "$between takes two numbers, the lower first");
    }
    // A vpod's scores are decimal strings.
    if (shape.form != Form::Number && !contains(path_, "scores")) {
      fail(bounds, "$between is for a number");
    }
  }

  [[noreturn]] void failOnKey(const Tree& member, const Shape& shape) const {
    std::vector<std::string> known;
    known.reserve(shape.children.size());
    for (const Shape& field : shape.children) known.emplace_back(field.name);
    fail(member, concat("unknown key ", goQuoted(member.key()), hintAmong(member.key(), known)));
  }

  [[noreturn]] void fail(const Tree& at, const std::string& cause) const {
    throw InputError(at.origin(), concat(join(path_, "."), path_.empty() ? "" : ": ", cause));
  }

  bool allowsOperators_;
  std::vector<std::string_view> path_;
};

}  // namespace

void validateExpected(const Tree& outcome) { Validator(true).checkOutcome(outcome); }
void validateActual(const Tree& outcome) { Validator(false).checkOutcome(outcome); }

}  // namespace ksched::diff
