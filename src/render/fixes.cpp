#include "render/fixes.h"

#include "base/phrases.h"
#include "base/text.h"

namespace ksched::render {

std::string rivalsWarning(const outcome::Fix& fix) {
  if (fix.contestedBy.empty()) return "";
  std::vector<std::string> names;
  names.reserve(fix.contestedBy.size());
  for (const api::NamespacedName rival : fix.contestedBy) names.push_back(toString(rival));
  return concat("May not be enough: ", names.size() <= 3 ? listed(names) : someOf(names),
                names.size() == 1 ? " waits" : " wait", " for the same room.");
}

void printFixes(Page& page, const analysis::Fixes& fixes) {
  constexpr std::size_t kIndent = 3;
  page.gap();
  if (fixes.best.empty()) {
    const std::string search = fixes.tried == 0
                                   ? "There was no change to try."
                                   : concat("Tried ", counted(fixes.tried, "set"), " of up to ",
                                            analysis::kMostStepsInAFix, " changes; the budget is ", fixes.budget, '.');
    page.paragraph(Text("No fix found.", Style::Bold) + " " + search);
    return;
  }
  const std::string cut =
      fixes.tried < fixes.budget ? "" : concat("; the search ended at its budget of ", fixes.budget);
  page.paragraph(Text("FIXES", Style::Bold) + concat(" (each checked by scheduling again", cut, ')'));
  std::size_t number = 0;
  for (const analysis::CheckedFix& checked : fixes.best) {
    const outcome::Fix& fix = checked.fix;
    page.paragraph(Text(concat(++number, ". ")) + Text(fix.summary, Style::Bold) + " " +
                       Text(concat("-> ", checked.result, fix.contestedBy.empty() ? "" : ", if first"), Style::Good),
                   0, kIndent);
    if (!fix.contestedBy.empty()) page.paragraph(Text(rivalsWarning(fix), Style::Caution), kIndent);
    if (!fix.cautions.empty()) page.paragraph(Text(join(fix.cautions, " "), Style::Caution), kIndent);
    for (const std::string& command : fix.commands) page.command(command, kIndent);
  }
}

}  // namespace ksched::render
