#include "scheduler/gangs/gang_report.h"

#include <algorithm>
#include <string>
#include <unordered_set>

#include "api/gang_membership.h"
#include "plugins/gangs/koordinator.h"
#include "plugins/gangs/podgroup_status.h"
#include "release/behaviour.h"
#include "scheduler/gangs/gang_plugins.h"

namespace ksched::scheduler {
namespace {

using api::Dialect;

bool namedByLightweightLabel(const api::Pod& pod) {
  return pod.labels().get(api::kKoordinatorPodGroupLabel).empty() &&
         !pod.labels().get(api::kLightweightNameLabel).empty();
}

std::string apiOf(const Cluster& cluster, const Gang& gang) {
  constexpr std::array<std::string_view, api::kDialects.size()> kNames{
      "scheduler-plugins", "koordinator", "workload", "workload", "volcano", "kueue", "yunikorn"};
  if (gang.dialect == Dialect::Koordinator && gang.object == nullptr) {
    const Gangs::Declaration* declared = cluster.index<Gangs>().declaration(gang);
    const api::Pod& pod =
        declared != nullptr ? *api::as<api::Pod>(declared->source) : cluster.pod(*gang.members.begin());
    if (namedByLightweightLabel(pod)) return "lightweight";
  }
  return std::string(kNames[static_cast<std::size_t>(gang.dialect)]);
}

outcome::PodGroupSettings reportSettings(const plugins::Koordinator& plugin, const api::GangSettings& settings) {
  return {.mode = std::string(nameOf(settings.mode)),
          .matchPolicy = std::string(nameOf(plugin.matchPolicy(settings))),
          .totalNumber = settings.totalNumber,
          .waitingSeconds = plugin.waitingTime(settings).nanos / seconds(1).nanos,
          .groups = settings.groups};
}

// Whether something that we do not model could change what happens to the gang.
bool isPartial(const Cluster& cluster, const Gang& gang) {
  if (!api::isModelled(gang.dialect)) return !isAnotherActors(cluster, gang.dialect);
  const auto* group = api::as<api::NativePodGroup>(gang.object);
  const release::Release& release = cluster.release();
  return group != nullptr && release.has(release::Behaviour::PodGroupCycle) &&
         (!group->spec.unmodelled.empty() || release.has(release::Behaviour::PodGroupPreemptionUnmodelled));
}

}  // namespace

std::vector<const Gang*> distinctGangs(const Scheduler& scheduler, const Cluster& cluster) {
  auto dialects = api::kDialects;
  std::stable_partition(dialects.begin(), dialects.end(),
                        [&](Dialect dialect) { return gangPlugin(scheduler, cluster.release(), dialect) != nullptr; });
  std::vector<const Gang*> gangs;
  std::unordered_set<api::NamespacedName> taken;
  for (const Dialect dialect : dialects) {
    for (const Gang* gang : cluster.index<Gangs>().all(dialect)) {
      if (taken.insert(gang->key).second) gangs.push_back(gang);
    }
  }
  std::sort(gangs.begin(), gangs.end(), [](const Gang* a, const Gang* b) { return api::ByKey()(a->key, b->key); });
  return gangs;
}

outcome::PodGroupStatus reportStatus(const api::PodGroupStatus& status, Dialect dialect) {
  return {.phase = status.phase.str(),
          .scheduled = dialect == Dialect::Koordinator ? std::optional(status.scheduled.value_or(0)) : std::nullopt,
          .running = status.running,
          .succeeded = status.succeeded,
          .failed = status.failed,
          .occupiedBy = status.occupiedBy.str()};
}

outcome::PodGroupOutcome reportGang(const Scheduler& scheduler, const Cluster& cluster, const Gang& gang) {
  outcome::PodGroupOutcome entry{.key = toString(gang.key),
                                 .api = apiOf(cluster, gang),
                                 .podGroupObject = gang.object != nullptr,
                                 .partial = isPartial(cluster, gang),
                                 .minMember = minimumOf(cluster, gang),
                                 .placed = gang.bound};
  if (const auto status = plugins::controlledStatus(cluster, gang)) entry.status = reportStatus(*status, gang.dialect);
  if (const auto* group = api::as<api::NativePodGroup>(gang.object)) entry.conditions = group->status.conditions;
  const Plugin* plugin = gangPlugin(scheduler, cluster.release(), gang.dialect);
  const Gangs::Declaration* declared = cluster.index<Gangs>().declaration(gang);
  if (plugin != nullptr && declared != nullptr) {
    entry.settings = reportSettings(static_cast<const plugins::Koordinator&>(*plugin), declared->settings);
  }
  return entry;
}

void reportGangs(const Scheduler& scheduler, const Cluster& cluster, outcome::Outcome& outcome) {
  std::unordered_set<api::NamespacedName> partial;
  for (const Gang* gang : distinctGangs(scheduler, cluster)) {
    if (readsOtherDialect(scheduler, cluster.release(), gang->dialect)) continue;
    outcome.podGroups.push_back(reportGang(scheduler, cluster, *gang));
    if (!outcome.podGroups.back().partial) continue;
    for (const PodId id : gang->members) partial.insert(cluster.pod(id).key());
  }
  for (outcome::PodOutcome& pod : outcome.pods) pod.partial = pod.partial || partial.contains(pod.key);
}

}  // namespace ksched::scheduler
