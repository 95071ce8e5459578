#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "diff/shape.h"
#include "doc/tree.h"

namespace ksched::diff {

struct Options {
  View view = View::Outcome;
  bool exact = false;  // what is not stated must be empty
  // `bestNodes` is there only to tell a tie from a change.
  bool ignoresBestNodes = false;
  // Which entries are compared; all, if unset.
  std::function<bool(std::string_view section, std::string_view key)> selects;
};

struct Difference {
  std::vector<std::string_view> path;  // within its entry; empty if the whole entry is on one side only
  const Shape* shape;
  const doc::Tree* expected;  // a null Tree if absent
  const doc::Tree* actual;
};

}  // namespace ksched::diff
