#include "plugins/preemption/victims.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "cluster/pod_selectors.h"
#include "framework/scoring.h"
#include "plugins/preemption/victim_units.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

// Lower is better.
auto harmOf(const Cycle& cycle, const Victims& victims) {
  std::int64_t prioritySum = 0;
  std::pair top{INT32_MIN, -INT64_MAX};  // the highest priority, and its earliest start, negated
  for (const PodId id : victims.pods) {
    const api::Pod& pod = cycle.cluster.pod(id);
    // The offset makes every victim add harm, also one of negative priority.
    prioritySum += pod.priority() + (std::int64_t{1} << 31);
    top = std::max(top, std::pair{pod.priority(), -startOf(pod)});
  }
  return std::tuple(victims.brokenBudgets, cycle.cluster.pod(victims.pods[0]).priority(), prioritySum,
                    victims.pods.size(), top.second, tieRank(cycle, victims.node));
}

}  // namespace

std::int64_t startOf(const api::Pod& pod) { return pod.status.startTime ? pod.status.startTime->nanos : INT64_MAX; }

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

Victims selectVictims(const Cycle& cycle, Trial& trial, NodeId node) {
  const Cluster& cluster = cycle.cluster;
  trial.moveTo(node);
  std::vector<VictimUnit> lower = victimUnits(cluster, cluster.load(node).pods, cycle.pod.priority());
  const auto evict = [&trial](PodId pod) { trial.remove(pod); };
  for (const VictimUnit& unit : lower) unit.forEachPod(evict);
  Victims victims{.node = node, .stillRejected = trial.check()};
  if (victims.stillRejected) return victims;

  // Give back as many as still fit.
  sortForReprieve(cluster, lower);
  std::vector<VictimUnit> chosen;
  chosen.reserve(lower.size());
  for (VictimUnit& unit : lower) {
    unit.forEachPod([&trial](PodId pod) { trial.add(pod); });
    if (!trial.check()) continue;
    unit.forEachPod(evict);
    victims.brokenBudgets += unit.breaches;
    chosen.push_back(std::move(unit));
  }
  if (victims.brokenBudgets > 0 && cycle.release.has(release::Behaviour::VictimsSortedByImportance)) {
    sortByImportance(cluster, chosen);
  }
  victims.pods.reserve(chosen.size());
  for (const VictimUnit& unit : chosen) unit.forEachPod([&victims](PodId pod) { victims.pods.push_back(pod); });
  return victims;
}

const Victims& leastHarmful(const Cycle& cycle, const std::vector<Victims>& candidates) {
  const Victims* best = &candidates.front();
  auto least = harmOf(cycle, *best);
  for (const Victims& candidate : candidates) {
    if (const auto harm = harmOf(cycle, candidate); harm < least) {
      least = harm;
      best = &candidate;
    }
  }
  return *best;
}

}  // namespace ksched::plugins
