#include <algorithm>
#include <utility>
#include <vector>

#include "analysis/names/gang_names.h"
#include "analysis/pods/explanation.h"
#include "cluster/gangs.h"
#include "commands/commands.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "commands/steps/session.h"
#include "render/gang_explanation.h"
#include "render/write_explanation.h"
#include "scheduler/gangs/gang_report.h"
#include "scheduler/loop/entries.h"

namespace ksched::commands {
namespace {

// With no name, those that have a pending member.
std::vector<const Gang*> chosenGangs(Session& session) {
  const Cluster& cluster = session.cluster();
  const std::vector<std::string>& names = session.invocation().arguments;
  std::vector<const Gang*> gangs =
      names.empty() ? distinctGangs(session.scheduler(), cluster)
                    : analysis::gangsNamed(session.scheduler(), cluster, names[0], session.chosenNamespace());
  std::erase_if(gangs, [&](const Gang* gang) {
    return !session.selects(*gang) || (names.empty() && gang->bound == gang->size());
  });
  if (gangs.empty() && !names.empty()) throw InputError(concat("-l selects no gang of ", goQuoted(names[0])));
  return gangs;
}

Exit runExplainPodGroup(const Invocation& invocation) {
  Session& session = Session::open(invocation);
  session.startAll();
  const std::vector<const Gang*> gangs = chosenGangs(session);
  const bool single = gangs.size() == 1;
  const bool inFull = single && isData(outputForm(invocation));
  const analysis::GangExplanations explained = analysis::explainGangs(
      session.scheduler(), session.cluster(), gangs, inFull ? outcome::Detail::Full : outcome::Detail::Brief,
      single ? analysis::ExplainOptions().fixes : 0);

  outcome::Outcome result{.warnings = explained.warnings};
  for (const analysis::GangExplanation& gang : explained.gangs) {
    result.podGroups.emplace_back(gang.outcome).explanation = render::dataOf(gang);
    result.pods.insert(result.pods.end(), gang.pods.begin(), gang.pods.end());
  }
  scheduler::sortByKey(result.pods);
  const auto sameKey = [](const outcome::PodOutcome& a, const outcome::PodOutcome& b) { return a.key == b.key; };
  result.pods.erase(std::unique(result.pods.begin(), result.pods.end(), sameKey), result.pods.end());

  return printOutcome(session, session.finish(std::move(result)), [&](Page& /*page*/, bool wide) {
    Page page = invocation.out.prosePage();
    single ? render::printGang(page, explained.gangs[0], wide) : render::printGangVerdicts(page, explained.gangs);
    page.gap();
    page.paragraph({concat("Computed as kube-scheduler ", session.basis().kubeVersion, '.'), Style::Dim});
  });
}

}  // namespace

Command explainPodGroupCommand() {
  return {
      .name = "explain podgroup",
      .aliases = {"podgroups", "pg", "gang", "gangs"},
      .summary = "Say why a gang cannot start, and what would fix it",
      .description =
          "Settles the queue as schedule does. It first looks for what is wrong with the gang itself: no PodGroup, too "
          "few members, a missing label, minResources, no gang plugin in the profile. Then it says how many members "
          "have room, by role and by node, and who holds the rest. Each fix was checked by scheduling again; none is "
          "ever applied. -o wide adds each pending member's message.\n"
          "With no name, it gives the verdict on every gang that has a pending member.",
      .argument = {.name = "NAME", .value = Value::PodGroup, .help = "A gang's name or its start, or NAMESPACE/NAME"},
      .flags = snapshotFlags(),
      .examples = {{"Why does this job not start?",
                    "kschedctl explain podgroup train -n ml -f cluster.yaml --config scheduler.yaml"},
                   {"Which gangs are stuck?", "kschedctl explain pg -f cluster.yaml --gang-scheduler koordinator"}},
      .exitsWithOne = "a pod meets --fail-on",
      .run = runExplainPodGroup,
  };
}

}  // namespace ksched::commands
