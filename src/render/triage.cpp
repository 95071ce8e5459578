#include "render/triage.h"

#include <algorithm>

#include "base/phrases.h"
#include "render/explanation.h"
#include "render/fixes.h"

namespace ksched::render {
namespace {

std::string queueTally(const std::vector<outcome::PodOutcome>& pods) {
  if (pods.empty()) return "No pod is waiting for a node.";
  const std::int64_t stuck = std::count_if(pods.begin(), pods.end(), [](const outcome::PodOutcome& pod) {
    return pod.result != outcome::Result::Scheduled;
  });
  const std::int64_t fit = static_cast<std::int64_t>(pods.size()) - stuck;
  const std::string waiting =
      concat(counted(pods.size(), "pod"), pods.size() == 1 ? " is" : " are", " waiting for a node");
  return concat(waiting, ". Tried one at a time: ", withCommas(stuck), " stuck, ", withCommas(fit), " would fit.");
}

void printGroupRows(Page& page, const analysis::Triage& triage) {
  Table table{{{"PODS", Align::Right}, {"WORKLOAD"}, {"CAUSE"}}, {}};
  for (const analysis::Triage::Group& group : triage.groups) {
    const outcome::PodOutcome& first = group.first.outcome;
    table.rows.push_back(
        {withCommas(group.pods), group.workload,
         Text(group.first.brief, first.result == outcome::Result::Scheduled ? Style::Good : Style::Plain) +
             Text(first.partial ? " (uncertain)" : "", Style::Caution)});
  }
  page.gap();
  page.table(table);
}

void printGroupVerdict(Page& page, const analysis::Triage::Group& group) {
  constexpr std::size_t kIndent = 2;
  page.gap();
  page.paragraph(Text(concat(group.workload, " (", counted(group.pods, "pod"), ')'), Style::Bold) +
                 Text(group.first.outcome.partial ? " (uncertain)" : "", Style::Caution));
  page.paragraph(verdictOf(group.first), kIndent);
  if (!group.first.fixes) return;
  if (group.first.fixes->best.empty()) {
    page.paragraph("No fix found.", kIndent);
    return;
  }
  const analysis::CheckedFix& best = group.first.fixes->best[0];
  page.paragraph(concat("Fix: ", best.fix.summary, " -> ", best.result), kIndent);
  if (!best.fix.contestedBy.empty()) page.paragraph(Text(rivalsWarning(best.fix), Style::Caution), kIndent);
}

}  // namespace

void printTriage(Page& page, const analysis::Triage& triage, bool wide) {
  page.paragraph(queueTally(triage.pods));
  if (triage.groups.empty()) return;
  if (wide) {
    for (const analysis::Triage::Group& group : triage.groups) printGroupVerdict(page, group);
  } else {
    printGroupRows(page, triage);
  }
  page.gap();
  if (triage.groupsLeftOut > 0) {
    page.paragraph(concat("Left out: ", counted(triage.podsLeftOut, "pod"), " in ",
                          counted(triage.groupsLeftOut, "more group"), ". Narrow with -n or -l, or see -o json."));
  }
  page.paragraph(
      concat("For the reasons and fixes: kschedctl explain pod ", toString(triage.groups[0].first.outcome.key)));
}

}  // namespace ksched::render
