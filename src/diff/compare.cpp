#include "diff/compare.h"

#include <algorithm>
#include <tuple>

#include "diff/outcome_shape.h"
#include "diff/pairs.h"

namespace ksched::diff {
namespace {

Entry compareEntry(std::string_view section, const Pair& stated, const Options& options) {
  const Pair pair = withNearestOption(stated, options);
  Entry entry{section, keyOf(stated), &pair.shape, &pair.expected, &pair.actual};
  if (pair.actual.isNull() || !isStated(pair)) {
    entry.differences.edit().push_back({{}, &pair.shape, &pair.expected, &pair.actual});
  } else {
    entry.differences = differencesIn(pair, options);
  }
  return entry;
}

}  // namespace

Severity severityOf(const Difference& difference) {
  return difference.path.empty() ? Severity::Verdict : difference.shape->severity;
}

Severity Entry::severity() const {
  Severity worst = Severity::None;
  for (const Difference& difference : differences) worst = std::min(worst, severityOf(difference));
  return worst;
}

Comparison compare(const doc::Tree& expected, const doc::Tree& actual, const Options& options) {
  Comparison entries;
  for (const Pair& section : membersCompared({outcomeShape(), expected, actual}, options)) {
    const std::string_view name = section.shape.name;
    if (section.shape.form != Form::Entries) {
      entries.push_back(
          {name, "", &section.shape, &section.expected, &section.actual, differencesIn(section, options)});
      continue;
    }
    for (const Pair& entry : membersCompared(withNearestOption(section, options), options)) {
      entries.push_back(compareEntry(name, entry, options));
    }
  }
  const auto place = [](const Entry& entry) { return std::tuple(outcomeShape().member(entry.section), entry.key); };
  std::sort(entries.begin(), entries.end(), [&](const Entry& a, const Entry& b) { return place(a) < place(b); });
  return entries;
}

}  // namespace ksched::diff
