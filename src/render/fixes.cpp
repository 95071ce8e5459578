#include "render/fixes.h"

#include <string>
#include <vector>

#include "api/object.h"
#include "base/phrases.h"
#include "base/text.h"
#include "outcome/fix.h"

namespace ksched::render {
namespace {

std::string someKeys(const std::vector<api::NamespacedName>& keys) {
  std::vector<std::string> names;
  names.reserve(keys.size());
  for (const api::NamespacedName key : keys) names.push_back(toString(key));
  return names.size() <= 3 ? listed(names) : someOf(names);
}

std::string consequences(const outcome::Fix& fix) {
  if (fix.result.empty()) return "";
  return concat(" Then ", fix.result, ". ",
                fix.disrupts.empty() ? "No running pod restarts."
                                     : concat("It stops ", counted(fix.disrupts.size(), "running pod"), ": ",
                                              someKeys(fix.disrupts), '.'));
}

void printSteps(Page& page, const outcome::Fix& fix, std::size_t indent) {
  for (const std::string& command : fix.commands) page.command(command, indent);
  for (const std::string& edit : fix.fileEdits) page.paragraph(edit, indent, 2);
  std::vector<std::string> cautions = fix.cautions;
  if (!fix.contestedBy.empty())
    cautions.insert(cautions.begin(), concat("May not be enough: ", someKeys(fix.contestedBy),
                                             fix.contestedBy.size() == 1 ? " waits" : " wait", " for the same room."));
  if (!cautions.empty()) page.paragraph(Text(join(cautions, " "), Style::Caution), indent);
  for (const std::string& command : fix.inspect) page.command(command, indent);
}

}  // namespace

void printBestFix(Page& page, const analysis::Fixes& fixes, std::size_t indent) {
  if (fixes.best.empty()) {
    const std::string search = fixes.tried == 0 ? "There was no safe change to try."
                                                : concat("Tried ", counted(fixes.tried, "set"), " of up to ",
                                                         analysis::kMostStepsInAFix, " changes.");
    return page.paragraph(Text("No fix found.", Style::Bold) + " " + search, indent);
  }
  const outcome::Fix& best = fixes.best[0];
  page.paragraph(
      Text("Best fix: ", Style::Bold) + Text(uncapitalized(best.summary) + '.', Style::Good) + consequences(best),
      indent);
  printSteps(page, best, indent + 2);
}

void printOtherFixes(Page& page, const analysis::Fixes& fixes) {
  constexpr std::size_t kIndent = 3;
  if (fixes.best.size() < 2) return;
  page.gap();
  page.line(Text("OTHER FIXES", Style::Bold));
  for (std::size_t i = 1; i < fixes.best.size(); ++i) {
    const outcome::Fix& fix = fixes.best[i];
    page.paragraph(Text(concat(i + 1, ". ")) + Text(fix.summary + '.', Style::Bold) + consequences(fix), 0, kIndent);
    printSteps(page, fix, kIndent);
  }
}

}  // namespace ksched::render
