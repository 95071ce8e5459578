#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "diff/shape.h"
#include "doc/tree.h"

// Two valid Outcomes into their differences. The results point into both Trees.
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

Severity severityOf(const Difference& difference);

// A pod, a gang, a vpod, or a section that has no entries.
struct Entry {
  std::string_view section;  // "pods"
  std::string_view key;      // empty for the section itself
  const Shape* shape;
  const doc::Tree* expected;
  const doc::Tree* actual;
  std::vector<Difference> differences;

  bool differs() const { return !differences.empty(); }
  Severity severity() const;
};

// Every entry that was compared, by section and key.
using Comparison = std::vector<Entry>;

Comparison compare(const doc::Tree& expected, const doc::Tree& actual, const Options& options);

}  // namespace ksched::diff
