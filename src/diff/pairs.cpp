#include "diff/pairs.h"

#include <algorithm>
#include <cstdlib>
#include <unordered_map>

#include "base/lists.h"
#include "base/maps.h"

namespace ksched::diff {
namespace {

using doc::Tree;

// The side of a Pair that lacks the field. Its address tells it from a stated null.
const Tree kAbsent;

// An object's members by key, for objects with thousands.
class Members {
 public:
  explicit Members(const Tree& object) : object_(object) {
    constexpr std::size_t kWorthHashing = 16;
    if (object.size() < kWorthHashing) return;
    byKey_.reserve(object.size());
    for (const Tree& member : object) byKey_[member.key()] = &member;
  }
  const Tree& operator[](std::string_view key) const {
    const Tree* found = byKey_.empty() ? object_.find(key) : entryOrEmpty(byKey_, key);
    return found != nullptr ? *found : kAbsent;
  }
  bool has(std::string_view key) const { return &(*this)[key] != &kAbsent; }

 private:
  const Tree& object_;
  std::unordered_map<std::string_view, const Tree*> byKey_;
};

// The real scheduler picks at random among the nodes with the top score.
bool nodesTie(const Tree& node, const Pair& pod) {
  if (const Tree* options = oneOfIn(node)) {
    return std::any_of(options->begin(), options->end(), [&](const Tree& option) { return nodesTie(option, pod); });
  }
  const Tree& best = pod.actual["bestNodes"];
  if (isEmpty(node) || isEmpty(pod.actual["node"])) return false;
  if (contains(best, node)) return true;
  const Tree& expectedBest = pod.expected["bestNodes"];
  return contains(expectedBest, node) && std::any_of(expectedBest.begin(), expectedBest.end(), [&](const Tree& tied) {
           return tied == pod.actual["node"] || contains(best, tied);
         });
}

bool valuesAgree(const Tree& expected, const Tree& actual, Form form);

// Each plain item must be there. The actual items that are left over pair off with the expected operators.
bool setsAgree(const Tree& expected, const Tree& actual) {
  std::vector<std::string_view> wanted;
  std::vector<const Tree*> patterns;
  for (const Tree& item : expected) item.isObject() ? patterns.push_back(&item) : wanted.push_back(item.text());
  std::sort(wanted.begin(), wanted.end());
  std::vector<const Tree*> others;
  std::vector<bool> found(wanted.size());
  for (const Tree& item : actual) {
    const auto [first, last] = std::equal_range(wanted.begin(), wanted.end(), item.text());
    std::fill(found.begin() + (first - wanted.begin()), found.begin() + (last - wanted.begin()), true);
    if (first == last) others.push_back(&item);
  }
  const auto matched = [&](const Tree* pattern) {
    return std::any_of(others.begin(), others.end(),
                       [&](const Tree* item) { return valuesAgree(*pattern, *item, Form::Text); });
  };
  const auto foreseen = [&](const Tree* item) {
    return std::any_of(patterns.begin(), patterns.end(),
                       [&](const Tree* pattern) { return valuesAgree(*pattern, *item, Form::Text); });
  };
  return !contains(found, false) && patterns.size() >= others.size() &&
         std::all_of(patterns.begin(), patterns.end(), matched) && std::all_of(others.begin(), others.end(), foreseen);
}

// For scalars, and lists of them.
bool valuesAgree(const Tree& expected, const Tree& actual, Form form) {
  if (const Tree* options = oneOfIn(expected)) {
    return std::any_of(options->begin(), options->end(),
                       [&](const Tree& option) { return valuesAgree(option, actual, form); });
  }
  if (const Tree* bounds = betweenIn(expected)) {
    const double number = std::strtod(actual.text().c_str(), nullptr);
    return bounds->children()[0].asDouble() <= number && number <= bounds->children()[1].asDouble();
  }
  if (form == Form::Set) return setsAgree(expected, actual);
  if (form == Form::List) {
    return std::equal(expected.begin(), expected.end(), actual.begin(), actual.end(),
                      [](const Tree& wanted, const Tree& item) { return valuesAgree(wanted, item, Form::Text); });
  }
  return expected == actual || (isEmpty(expected) && isEmpty(actual));
}

class Walker {
 public:
  explicit Walker(const Options& options) : options_(options) {}

  void walk(const Pair& stated) {
    if (stated.expected.isWrittenAs(stated.actual)) return;
    if (!stated.shape.hasMembers()) {
      if (!valuesAgree(stated.expected, stated.actual, stated.shape.form)) report(stated);
      return;
    }
    const Pair pair = withNearestOption(stated, options_);
    for (const Pair& member : membersCompared(pair, options_)) {
      path_.push_back(keyOf(member));
      pair.shape.isMap() && isOnOneSide(member) ? report(member) : walk(member);
      path_.pop_back();
    }
  }

  std::vector<Difference> take() { return std::move(found_); }

 private:
  // A map's record that one side lacks is one difference, and not one for each of its fields.
  bool isOnOneSide(const Pair& member) const {
    if (!member.shape.hasMembers()) return false;
    const Pair pair = withNearestOption(member, options_);
    return pair.actual.isNull() ? !isEmpty(pair.expected) : pair.expected.isNull() && !isEmpty(pair.actual);
  }

  void report(const Pair& pair) { found_.push_back({path_, &pair.shape, &pair.expected, &pair.actual}); }

  const Options& options_;
  std::vector<std::string_view> path_;
  std::vector<Difference> found_;
};

}  // namespace

bool isStated(const Pair& member) { return &member.expected != &kAbsent; }

std::string_view keyOf(const Pair& member) { return isStated(member) ? member.expected.key() : member.actual.key(); }

std::vector<Pair> membersCompared(const Pair& pair, const Options& options) {
  const auto compared = [&](std::string_view key, const Shape& shape, const Tree& expected) {
    if (pair.shape.form == Form::Entries && options.selects && !options.selects(pair.shape.name, key)) return false;
    if (shape.name == "bestNodes" && options.ignoresBestNodes) return false;
    return shape.in(options.view) && (shape.name != "node" || !nodesTie(expected, pair));
  };
  std::vector<Pair> members;
  const Members actual(pair.actual);
  for (const Tree& expected : pair.expected) {
    const Shape& shape = *pair.shape.memberFor(expected);
    if (compared(expected.key(), shape, expected)) members.push_back({shape, expected, actual[expected.key()]});
  }
  if (!options.exact && pair.shape.form != Form::WholeMap && !pair.expected.empty()) return members;
  const Members expected(pair.expected);
  for (const Tree& extra : pair.actual) {
    const Shape& shape = *pair.shape.memberFor(extra);
    if (!expected.has(extra.key()) && compared(extra.key(), shape, kAbsent)) members.push_back({shape, kAbsent, extra});
  }
  return members;
}

std::vector<Difference> differencesIn(const Pair& pair, const Options& options) {
  Walker walker(options);
  walker.walk(pair);
  return walker.take();
}

Pair withNearestOption(const Pair& pair, const Options& options) {
  const Tree* choices = oneOfIn(pair.expected);
  if (choices == nullptr) return pair;
  const Tree* nearest = nullptr;
  std::size_t fewest = SIZE_MAX;
  for (const Tree& choice : *choices) {
    const Pair option = withNearestOption({pair.shape, choice, pair.actual}, options);
    if (const std::size_t count = differencesIn(option, options).size(); count < fewest) {
      nearest = &option.expected;
      fewest = count;
    }
  }
  return {pair.shape, *nearest, pair.actual};
}

}  // namespace ksched::diff
