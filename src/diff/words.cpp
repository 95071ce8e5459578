#include "diff/words.h"

#include <algorithm>
#include <dtl/dtl.hpp>

#include "base/text.h"

namespace ksched::diff {
namespace {

using Pieces = std::vector<std::string_view>;

struct Step {
  Side side;
  std::string_view piece;
};

// The shortest edit, with each change's removals before its additions.
std::vector<Step> stepsBetween(const Pieces& expected, const Pieces& actual) {
  dtl::Diff<std::string_view, Pieces> edit(expected, actual);
  edit.compose();
  std::vector<Step> steps;
  for (const auto& [piece, info] : edit.getSes().getSequence()) {
    const Side changed = info.type == dtl::SES_DELETE ? Side::Expected : Side::Actual;
    steps.push_back({info.type == dtl::SES_COMMON ? Side::Both : changed, piece});
  }
  const auto common = [](const Step& step) { return step.side == Side::Both; };
  for (auto at = steps.begin(); at != steps.end();) {
    const auto change = std::find_if_not(at, steps.end(), common);
    at = std::find_if(change, steps.end(), common);
    std::stable_partition(change, at, [](const Step& step) { return step.side == Side::Expected; });
  }
  return steps;
}

// Each with its line break.
Pieces linesOf(std::string_view text) {
  Pieces lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

// Whether each step is a change or near one.
std::vector<bool> stepsShown(const std::vector<Step>& steps) {
  constexpr std::size_t kContext = 3;
  std::vector<bool> shown(steps.size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].side == Side::Both) continue;
    for (std::size_t near = i - std::min(i, kContext); near <= i + kContext && near < steps.size(); ++near) {
      shown[near] = true;
    }
  }
  return shown;
}

std::string lineRange(std::size_t before, std::size_t after) {
  return concat(after == before ? before : before + 1, ',', after - before);
}

}  // namespace

std::vector<WordRun> wordDiff(std::string_view expected, std::string_view actual) {
  std::vector<WordRun> runs;
  for (const Step& step : stepsBetween(split(expected, " "), split(actual, " "))) {
    if (runs.empty() || runs.back().side != step.side) runs.push_back({step.side});
    runs.back().words.emplace_back(step.piece);
  }
  return runs;
}

std::string unifiedDiff(std::string_view oldName, std::string_view oldText, std::string_view newName,
                        std::string_view newText) {
  if (oldText == newText) return "";
  const std::vector<Step> steps = stepsBetween(linesOf(oldText), linesOf(newText));
  const std::vector<bool> shown = stepsShown(steps);
  std::string out = concat("--- ", oldName, "\n+++ ", newName, '\n');
  std::size_t oldLines = 0;
  std::size_t newLines = 0;
  for (std::size_t i = 0; i < steps.size(); ++i, ++oldLines, ++newLines) {
    const std::size_t oldStart = oldLines;
    const std::size_t newStart = newLines;
    std::string hunk;
    for (; i < steps.size() && shown[i]; ++i) {
      const auto [side, line] = steps[i];
      oldLines += side != Side::Actual ? 1 : 0;
      newLines += side != Side::Expected ? 1 : 0;
      hunk += concat(" -+"[static_cast<std::size_t>(side)], line,
                     line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    }
    if (hunk.empty()) continue;
    out += concat("@@ -", lineRange(oldStart, oldLines), " +", lineRange(newStart, newLines), " @@\n", hunk);
  }
  return out;
}

}  // namespace ksched::diff
