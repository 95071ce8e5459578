#pragma once

#include <string_view>
#include <vector>

#include "base/shared.h"
#include "diff/difference.h"

// Two valid Outcomes into their differences. The results point into both Trees.
namespace ksched::diff {

Severity severityOf(const Difference& difference);

// A pod, a gang, a vpod, or a section that has no entries.
struct Entry {
  std::string_view section;  // "pods"
  std::string_view key;      // empty for the section itself
  const Shape* shape;
  const doc::Tree* expected;
  const doc::Tree* actual;
  SharedList<Difference> differences;  // replicas share theirs

  bool differs() const { return !differences.empty(); }
  Severity severity() const;
};

// Every entry that was compared, by section and key.
using Comparison = std::vector<Entry>;

Comparison compare(const doc::Tree& expected, const doc::Tree& actual, const Options& options);

}  // namespace ksched::diff
