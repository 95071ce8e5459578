#include "plugins/preemption/victim_units.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "api/disruption_budget.h"
#include "base/lists.h"
#include "cluster/gangs.h"
#include "cluster/pod_selectors.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

const api::NativePodGroup* podGroupOfVictim(const Cluster& cluster, const api::Pod& pod) {
  const Gang* gang = gangOf(cluster, pod, api::Dialect::Native);
  return gang != nullptr ? api::as<api::NativePodGroup>(gang->object) : nullptr;
}

// A pod that has not started counts as starting now.
std::int64_t startOf(const api::Pod& pod) { return pod.status.startTime ? pod.status.startTime->nanos : INT64_MAX; }

// For each of the pods, given from the most important, whether evicting it after those before it breaks a budget.
std::vector<bool> breakBudgets(const Cluster& cluster, const std::vector<PodId>& pods) {
  const bool emptyMatchesAll = cluster.release().has(release::Behaviour::EmptyBudgetSelectorMatchesAll);
  const bool stopsAtFirst = cluster.release().has(release::Behaviour::VictimStopsAtFirstBrokenBudget);
  std::vector<bool> breaks(pods.size());
  std::unordered_map<const api::PodDisruptionBudget*, std::int64_t> drawn;
  for (std::size_t i = 0; i < pods.size(); ++i) {
    const api::Pod& pod = cluster.pod(pods[i]);
    for (const api::PodDisruptionBudget* budget : cluster.index<PodSelectors>().budgets(pod)) {
      if (!emptyMatchesAll && (pod.labels().empty() || budget->spec.selector->empty())) continue;
      if (budget->status.disruptedPods.contains(pod.metadata.name)) continue;
      if (++drawn[budget] <= budget->status.disruptionsAllowed) continue;
      breaks[i] = true;
      if (stopsAtFirst) break;
    }
  }
  return breaks;
}

}  // namespace

bool groupsAreVictims(const Cluster& cluster) {
  return cluster.release().has(release::Behaviour::PodGroupIsQueueEntry) && cluster.has(api::NativePodGroup::kKind);
}

std::int32_t victimPriority(const Cluster& cluster, Occupancy::Resident pod) {
  const auto* group = groupsAreVictims(cluster) ? podGroupOfVictim(cluster, cluster.pod(pod.id)) : nullptr;
  return group != nullptr ? group->spec.priority.value_or(0) : pod.priority;
}

std::vector<VictimUnit> victimUnits(const Cluster& cluster, std::span<const Occupancy::Resident> pods,
                                    std::int32_t priority) {
  const bool grouped = groupsAreVictims(cluster);
  std::vector<VictimUnit> units;
  units.reserve(pods.size());
  std::unordered_set<const api::NativePodGroup*> taken;
  for (const Occupancy::Resident resident : pods) {
    const std::int32_t own = grouped ? victimPriority(cluster, resident) : resident.priority;
    if (own >= priority) continue;
    const api::Pod& pod = cluster.pod(resident.id);
    const auto* group = grouped ? podGroupOfVictim(cluster, pod) : nullptr;
    const bool whole = group != nullptr && group->spec.disruptedAsOne;
    if (whole && !taken.insert(group).second) continue;

    VictimUnit& unit = units.emplace_back(VictimUnit{.first = resident.id, .priority = own, .start = startOf(pod)});
    unit.ofGroup = whole || (group != nullptr && !cluster.release().has(release::Behaviour::LoneMemberRanksAsPod));
    if (!whole) continue;
    for (const PodId member : gangOf(cluster, pod, api::Dialect::Native)->members) {
      if (member == resident.id || !cluster.allNodes().contains(cluster.nodeOf(member))) continue;
      unit.rest.push_back(member);
      unit.start = std::min(unit.start, startOf(cluster.pod(member)));
    }
  }
  return units;
}

void sortByImportance(const Cluster& cluster, std::vector<VictimUnit>& units) {
  std::sort(units.begin(), units.end(), [&](const VictimUnit& a, const VictimUnit& b) {
    const auto order = std::tuple(b.priority, b.ofGroup, b.rest.size(), a.start) <=>
                       std::tuple(a.priority, a.ofGroup, a.rest.size(), b.start);
    return order != 0 ? order < 0 : api::ByKey()(cluster.pod(a.first).key(), cluster.pod(b.first).key());
  });
}

void putBreachesFirst(const Cluster& cluster, std::vector<VictimUnit>& units) {
  if (!cluster.has(api::PodDisruptionBudget::kKind)) return;
  std::vector<PodId> pods;
  pods.reserve(units.size());
  for (const VictimUnit& unit : units) unit.forEachPod([&](PodId pod) { pods.push_back(pod); });
  const std::vector<bool> breaks = breakBudgets(cluster, pods);
  if (!contains(breaks, true)) return;
  std::size_t next = 0;
  for (VictimUnit& unit : units) unit.forEachPod([&](PodId /*pod*/) { unit.breaches += breaks[next++] ? 1 : 0; });
  std::stable_partition(units.begin(), units.end(), [](const VictimUnit& unit) { return unit.breaches > 0; });
}

}  // namespace ksched::plugins
