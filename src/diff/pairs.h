#pragma once

#include <string_view>
#include <vector>

#include "diff/difference.h"

// The expected and the actual Tree, field by field: the rules that compare() and updated() share.
namespace ksched::diff {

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
