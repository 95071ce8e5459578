#include "render/field_changes.h"

#include <algorithm>
#include <utility>

#include "base/phrases.h"
#include "base/text.h"
#include "diff/words.h"

namespace ksched::render {
namespace {

Text wordDiffText(const FieldChange& change, bool wide) {
  constexpr std::size_t kWordsAround = 5;
  const std::vector<diff::WordRun> runs = diff::wordDiff(change.expected, change.actual);
  Text text;
  for (const diff::WordRun& run : runs) {
    std::vector<std::string> words = run.words;
    const std::size_t head = &run == &runs.front() ? 0 : kWordsAround;
    const std::size_t tail = &run == &runs.back() ? 0 : kWordsAround;
    if (!wide && run.side == diff::Side::Both && words.size() > head + tail + 2) {
      const auto cut = words.erase(words.begin() + static_cast<std::ptrdiff_t>(head),
                                   words.end() - static_cast<std::ptrdiff_t>(tail));
      words.insert(cut, "...");
    }
    if (&run != &runs.front()) text += " ";
    const std::string phrase = join(words, " ");
    text += run.side == diff::Side::Both       ? Text(phrase)
            : run.side == diff::Side::Expected ? Text(concat("[-", phrase, "-]"), Style::Bad)
                                               : Text(concat("{+", phrase, "+}"), Style::Good);
  }
  return text;
}

}  // namespace

FieldChange textChange(std::string path, std::string expected, std::string actual) {
  constexpr std::size_t kShortestProse = 40;
  const bool isProse = std::min(expected.size(), actual.size()) >= kShortestProse;
  return {std::move(path), expected.empty() ? "(none)" : std::move(expected),
          actual.empty() ? "(none)" : std::move(actual), isProse};
}

void printFieldChanges(Page& page, const std::vector<FieldChange>& changes, std::size_t indent, bool wide) {
  constexpr std::size_t kLongestPair = 60;
  Table table{.columns = {{}, {}}};
  for (const FieldChange& change : changes) {
    const Text removed(concat("- ", change.expected), Style::Bad);
    const Text added(concat("+ ", change.actual), Style::Good);
    if (change.isProse) {
      table.rows.push_back({change.path, wordDiffText(change, wide)});
    } else if (removed.width() + added.width() <= kLongestPair) {
      table.rows.push_back({change.path, removed + "  " + added});
    } else {
      table.rows.push_back({change.path, removed});
      table.rows.push_back({"", added});
    }
  }
  page.table(table, indent);
}

void printChangesLeftOut(Page& page, std::size_t count) {
  if (count > 0) page.line(concat("and ", counted(count, "more change"), ": see -o wide"), 2);
}

}  // namespace ksched::render
