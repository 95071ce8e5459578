#include "render/triage.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "base/phrases.h"
#include "base/text.h"
#include "render/explanation.h"
#include "render/fixes.h"

namespace ksched::render {
namespace {

constexpr std::size_t kMostWorkloads = 25;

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

void printGroupRows(Page& page, const analysis::Triage& triage, const Subjects& lacking) {
  Table table{{{"PODS", Align::Right}, {"WORKLOAD"}, {"CAUSE"}}, {}};
  for (const Subjects::Entry& workload : lacking.entries) {
    if (table.rows.size() == kMostWorkloads) break;
    table.rows.push_back(
        {withCommas(std::max<std::int64_t>(workload.wantedAndRunning->first - workload.wantedAndRunning->second, 1)),
         workload.name(), workload.cause});
  }
  for (const analysis::Triage::Group& group : triage.groups) {
    const outcome::PodOutcome& first = group.first.outcome;
    table.rows.push_back({withCommas(group.pods), group.workload,
                          Text(group.first.brief, group.first.stuck ? Style::Plain : Style::Good) +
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
  if (group.first.fixes) printBestFix(page, *group.first.fixes, kIndent);
}

// As shell words.
std::string firstName(const analysis::Triage& triage, const Subjects& lacking) {
  if (!triage.groups.empty()) return "pod " + shellWord(toString(triage.groups[0].first.outcome.key));
  const Subjects::Entry& workload = lacking.entries[0];
  return concat(shellWord(concat(lowerCase(workload.kind.text()), '/', workload.metadata.name)), " -n ",
                shellWord(workload.metadata.ns.text()));
}

}  // namespace

void printTriage(Page& page, const analysis::Triage& triage, const Subjects& lacking, bool wide) {
  const std::size_t count = lacking.entries.size();
  page.paragraph(concat(queueTally(triage.pods),
                        count == 0 ? ""
                                   : concat(' ', counted(count, "workload"), count == 1 ? " lacks" : " lack",
                                            " pods that were never made.")));
  if (triage.groups.empty() && count == 0) return;
  if (wide) {
    page.gap();
    lacking.print(page, /*wide=*/false);
    for (const analysis::Triage::Group& group : triage.groups) printGroupVerdict(page, group);
  } else {
    printGroupRows(page, triage, lacking);
  }
  page.gap();
  std::vector<std::string> leftOut;
  if (!wide && count > kMostWorkloads) leftOut.push_back(counted(count - kMostWorkloads, "more workload"));
  if (triage.groupsLeftOut > 0)
    leftOut.push_back(concat(counted(triage.podsLeftOut, "pod"), " in ", counted(triage.groupsLeftOut, "more group")));
  if (!leftOut.empty())
    page.paragraph(concat("Left out: ", listed(leftOut), ". Narrow with -n or -l, or see -o json."));
  page.line("For the reasons and fixes: kschedctl explain " + firstName(triage, lacking));
}

}  // namespace ksched::render
