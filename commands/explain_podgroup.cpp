#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "analysis/gangs/volcano_groups.h"
#include "analysis/names/gang_names.h"
#include "analysis/pods/explanation.h"
#include "analysis/workloads/workload_explanation.h"
#include "api/gang_membership.h"
#include "api/object.h"
#include "cluster/cluster.h"
#include "cluster/gangs.h"
#include "commands/cli/command.h"
#include "commands/commands.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "commands/steps/session.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "outcome/podgroup_outcome.h"
#include "render/gang_explanation.h"
#include "render/subjects.h"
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
    return !session.selects(*gang) ||
           (names.empty() && gang->bound == gang->size() &&
            (gang->size() > 0 || !gang->ended.empty() || gang->dialect != api::Dialect::Volcano));
  });
  if (gangs.empty() && !names.empty()) throw InputError(concat("-l selects no gang of ", goQuoted(names[0])));
  return gangs;
}

// Takes Volcano's gangs out of the list, and adds what there is to say of them to the Outcome.
std::shared_ptr<render::Subjects> takeVolcanos(Session& session, std::vector<const Gang*>& gangs, std::size_t fixes,
                                               outcome::Outcome& result) {
  Cluster& cluster = session.cluster();
  std::vector<std::pair<api::NamespacedName, api::ObjectPtr>> asked;
  std::erase_if(gangs, [&](const Gang* gang) {
    if (gang->dialect != api::Dialect::Volcano || !isAnotherActors(cluster, gang->dialect)) return false;
    asked.emplace_back(gang->key, gang->object != nullptr ? cluster.get(gang->object->kind(), gang->key)
                                                          : cluster.podPtr(*gang->members.begin()));
    return true;
  });
  auto subjects = std::make_shared<render::Subjects>();
  for (const auto& [key, object] : asked) {
    analysis::VolcanoExplanation group = analysis::explainUnderVolcano(session.scheduler(), cluster, object, fixes);
    session.warn(group.warnings);
    result.podGroups.push_back(group.outcome.value_or(outcome::PodGroupOutcome{toString(key), "volcano"}));
    if (group.fixes) result.podGroups.back().fixes = group.fixes->best;
    std::ranges::copy_if(group.pods, std::back_inserter(result.pods),
                         [&](const outcome::PodOutcome& pod) { return static_cast<bool>(cluster.podId(pod.key)); });
    subjects->add(analysis::asWorkload(*object, std::move(group)));
  }
  result.sections.push_back(subjects);
  return subjects;
}

Exit runExplainPodGroup(const Invocation& invocation) {
  Session& session = Session::open(invocation);
  session.startAll();
  std::vector<const Gang*> gangs = chosenGangs(session);
  const bool single = gangs.size() == 1;
  outcome::Outcome result;
  const std::shared_ptr<render::Subjects> ofVolcano =
      takeVolcanos(session, gangs, single ? analysis::ExplainOptions().fixes : 0, result);
  const bool inFull = single && isData(outputForm(invocation));
  const analysis::GangExplanations explained = analysis::explainGangs(
      session.scheduler(), session.cluster(), gangs, inFull ? outcome::Detail::Full : outcome::Detail::Brief,
      single ? analysis::ExplainOptions().fixes : 0);

  result.warnings.insert(result.warnings.end(), explained.warnings.begin(), explained.warnings.end());
  for (const analysis::GangExplanation& gang : explained.gangs) {
    result.podGroups.emplace_back(gang.outcome).explanation = render::dataOf(gang);
    result.pods.insert(result.pods.end(), gang.pods.begin(), gang.pods.end());
  }
  scheduler::sortByKey(result.pods);
  const auto sameKey = [](const outcome::PodOutcome& a, const outcome::PodOutcome& b) { return a.key == b.key; };
  result.pods.erase(std::unique(result.pods.begin(), result.pods.end(), sameKey), result.pods.end());

  return printOutcome(session, session.finish(std::move(result)), [&](Page& /*page*/, bool wide) {
    Page page = invocation.out.prosePage();
    ofVolcano->print(page, wide);
    if (single && !gangs.empty()) render::printGang(page, explained.gangs[0], wide);
    if (!single && (!gangs.empty() || ofVolcano->entries.empty())) render::printGangVerdicts(page, explained.gangs);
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
