#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "diff/compare.h"

// The rules that compare() and updated() share.
namespace ksched::diff {

// An object's members by key, for objects with thousands.
class Members {
 public:
  explicit Members(const doc::Tree& object);
  // A null Tree if absent.
  const doc::Tree& operator[](std::string_view key) const;
  bool has(std::string_view key) const { return byKey_.contains(key); }

 private:
  std::unordered_map<std::string_view, const doc::Tree*> byKey_;
};

// One field on both sides.
struct Pair {
  const Shape& shape;
  const doc::Tree& expected;
  const doc::Tree& actual;
};

// The members of `pair` that the options compare: the stated ones in order, then the others that must be empty.
std::vector<Pair> membersCompared(const Pair& pair, const Options& options);
std::string_view keyOf(const Pair& member);
bool isStated(const Pair& member);

std::vector<Difference> differencesIn(const Pair& pair, const Options& options);

// `pair` with the option of its `$oneOf` that has the fewest differences; `pair` itself if it has no `$oneOf`.
Pair withNearestOption(const Pair& pair, const Options& options);

}  // namespace ksched::diff
