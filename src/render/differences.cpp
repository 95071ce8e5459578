#include "render/differences.h"

#include <algorithm>
#include <map>
#include <vector>

#include "base/phrases.h"
#include "diff/difference.h"
#include "render/entry_changes.h"
#include "render/plugin_changes.h"

namespace ksched::render {
namespace {

// Entries with equal changes.
struct ChangeGroup {
  EntryChanges changes;
  std::vector<const diff::Entry*> entries;
};

std::vector<ChangeGroup> changeGroups(const diff::Comparison& comparison, const DiffContext& context, bool wide) {
  std::vector<ChangeGroup> groups;
  std::map<std::pair<std::string_view, EntryChanges>, std::size_t> groupOf;
  // Entries that share their Trees are put into words once.
  std::map<std::pair<const doc::Tree*, const doc::Tree*>, std::size_t> groupOfSides;
  for (const diff::Entry& entry : comparison) {
    if (!entry.differs()) continue;
    const auto [known, isFirst] = groupOfSides.try_emplace({entry.expected, entry.actual});
    if (isFirst) {
      const auto [found, isNew] = groupOf.try_emplace({entry.section, changesOf(entry, context, wide)}, groups.size());
      if (isNew) groups.push_back({found->first.second});
      known->second = found->second;
    }
    groups[known->second].entries.push_back(&entry);
  }
  std::stable_sort(groups.begin(), groups.end(), [](const ChangeGroup& a, const ChangeGroup& b) {
    return std::pair(a.entries[0]->severity(), b.entries.size()) <
           std::pair(b.entries[0]->severity(), a.entries.size());
  });
  return groups;
}

void printGroups(Page& page, const std::vector<ChangeGroup>& groups, const DiffContext& context, bool wide) {
  constexpr std::size_t kMostGroups = 25;
  const std::size_t shown = wide ? groups.size() : std::min(groups.size(), kMostGroups);
  // Against a file, most differences are details, and need no heading unless verdicts come before them.
  diff::Severity current = diff::Severity::Verdict;
  if (!context.comparesWorlds && shown > 0)
    current = std::min(groups[0].entries[0]->severity(), diff::Severity::Detail);
  for (std::size_t i = 0; i < shown; ++i) {
    page.gap();
    if (const diff::Severity severity = groups[i].entries[0]->severity(); severity > current) {
      current = severity;
      page.line({severity == diff::Severity::Wording ? "Message only, same verdict:" : "Same verdict, other details:",
                 Style::Caution});
    }
    page.paragraph({nameEntries(groups[i].entries, context, wide), Style::Bold}, 0, 4);
    printChanges(page, groups[i].changes, context, wide);
  }
  page.gap();
  if (shown < groups.size()) page.line(concat("And ", counted(groups.size() - shown, "more change"), ": see -o wide."));
}

diff::Comparison resultsOnly(diff::Comparison comparison) {
  for (diff::Entry& entry : comparison) {
    std::vector<diff::Difference> kept;
    std::ranges::copy_if(*entry.differences, std::back_inserter(kept), [](const diff::Difference& difference) {
      return difference.path.empty() || difference.path[0] == "result";
    });
    entry.differences = std::move(kept);
  }
  return comparison;
}

void writeDifference(doc::Writer& out, const diff::Entry& entry, const diff::Difference& difference) {
  std::vector<std::string_view> path{entry.section};
  if (!entry.key.empty()) path.push_back(entry.key);
  path.insert(path.end(), difference.path.begin(), difference.path.end());
  const bool isExtra = difference.expected->isNull();
  out.field("path", path);
  out.field("kind", std::string_view(isExtra ? "extra" : difference.actual->isNull() ? "missing" : "changed"));
  out.field("affects", nameOf(severityOf(difference)));
  if (!isExtra) out.field("expected", *difference.expected);
  if (!difference.actual->isNull()) out.field("actual", *difference.actual);
}

}  // namespace

std::string headlineOf(const diff::Comparison& comparison, const DiffContext& context) {
  std::vector<std::string> totals;
  std::vector<std::string> shares;
  std::size_t differing = 0;
  for (auto first = comparison.begin(); first != comparison.end();) {
    const auto last = std::find_if(first, comparison.end(),
                                   [&](const diff::Entry& entry) { return entry.section != first->section; });
    const auto count = std::count_if(first, last, [](const diff::Entry& entry) { return entry.differs(); });
    const std::string_view noun = nounOf(first->section);
    totals.push_back(first->key.empty() ? concat("the ", noun) : counted(last - first, noun));
    if (count > 0)
      shares.push_back(first->key.empty() ? totals.back() : concat(withCommas(count), " of ", totals.back()));
    differing += static_cast<std::size_t>(count);
    first = last;
  }
  const std::string sides = concat(" (- ", context.expectedName, ", + ", context.actualName, ')');
  if (differing == 0)
    return concat("No difference", totals.empty() ? ": both are empty" : " in ", listed(totals), sides);
  const std::size_t ways = changeGroups(comparison, context, false).size();
  return concat(listed(shares), differing == 1 ? " differs" : " differ",
                ways < differing ? concat(", in ", counted(ways, "way")) : "", sides);
}

std::string summaryOf(const diff::Entry& entry) {
  std::vector<std::string> fields;
  for (const diff::Difference& difference : entry.differences) {
    if (difference.path.empty()) return entry.actual->isNull() ? "is absent" : "is not expected";
    if (fields.empty() || fields.back() != difference.path[0]) fields.emplace_back(difference.path[0]);
  }
  return concat("differs in ", listed(fields));
}

void printDifferences(Page& page, const diff::Comparison& comparison, const DiffContext& context, bool wide) {
  if (context.view != diff::View::Plugins)
    return printGroups(page, changeGroups(comparison, context, wide), context, wide);
  const diff::Comparison results = resultsOnly(comparison);
  printGroups(page, changeGroups(results, context, wide), context, wide);
  printByPlugin(page, comparison, context, wide);
}

void writeDifferences(doc::Writer& out, const diff::Comparison& comparison) {
  out.field("compared", comparison.size());
  out.field("differing", std::count_if(comparison.begin(), comparison.end(),
                                       [](const diff::Entry& entry) { return entry.differs(); }));
  out.key("differences").array([&] {
    for (const diff::Entry& entry : comparison) {
      for (const diff::Difference& difference : entry.differences) {
        out.object([&] { writeDifference(out, entry, difference); });
      }
    }
  });
}

}  // namespace ksched::render
