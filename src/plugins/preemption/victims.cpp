#include "plugins/preemption/victims.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "cluster/pod_selectors.h"
#include "framework/scoring.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

std::int64_t startOf(const api::Pod& pod) { return pod.status.startTime ? pod.status.startTime->nanos : INT64_MAX; }

void sortByImportance(const Cluster& cluster, std::vector<PodId>& pods) {
  std::sort(pods.begin(), pods.end(), [&](PodId a, PodId b) { return moreImportant(cluster.pod(a), cluster.pod(b)); });
}

// Lower is better.
auto harmOf(const Cycle& cycle, const Victims& victims) {
  std::int64_t prioritySum = 0;
  const api::Pod* top = &cycle.cluster.pod(victims.pods[0]);
  const std::int32_t firstPriority = top->priority();
  for (const PodId id : victims.pods) {
    const api::Pod& pod = cycle.cluster.pod(id);
    // The offset makes every victim add harm, also one of negative priority.
    prioritySum += pod.priority() + (std::int64_t{1} << 31);
    if (moreImportant(pod, *top)) top = &pod;
  }
  return std::tuple(victims.brokenBudgets, firstPriority, prioritySum, victims.pods.size(), -startOf(*top),
                    tieRank(cycle, victims.node));
}

}  // namespace

bool moreImportant(const api::Pod& a, const api::Pod& b) {
  if (a.priority() != b.priority()) return a.priority() > b.priority();
  return startOf(a) != startOf(b) ? startOf(a) < startOf(b) : api::ByKey()(a.key(), b.key());
}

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
  std::vector<PodId> lower;
  lower.reserve(cluster.load(node).pods.size());
  for (const Load::Resident resident : cluster.load(node).pods) {
    if (resident.priority < cycle.pod.priority()) lower.push_back(resident.id);
  }
  for (const PodId pod : lower) trial.remove(pod);
  Victims victims{.node = node, .stillRejected = trial.check()};
  if (victims.stillRejected) return victims;

  // Give back as many as still fit: first those that a budget protects, each set from the most important.
  sortByImportance(cluster, lower);
  const std::vector<bool> breaks = breakBudgets(cluster, lower);
  for (const bool protectedPods : {true, false}) {
    for (std::size_t i = 0; i < lower.size(); ++i) {
      if (breaks[i] != protectedPods) continue;
      trial.add(lower[i]);
      if (!trial.check()) continue;
      trial.remove(lower[i]);
      victims.pods.push_back(lower[i]);
      victims.brokenBudgets += protectedPods ? 1 : 0;
    }
  }
  if (victims.brokenBudgets > 0 && cycle.release.has(release::Behaviour::VictimsSortedByImportance)) {
    sortByImportance(cluster, victims.pods);
  }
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
