#include "plugins/preemption/victims.h"

#include <algorithm>
#include <tuple>

#include "cluster/ids.h"
#include "framework/scoring.h"
#include "plugins/preemption/victim_index.h"
#include "plugins/preemption/victim_units.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

// Lower is better.
auto harmOf(const Victims& victims) {
  return std::tuple(victims.brokenBudgets, victims.firstPriority, victims.prioritySum, victims.pods.size(),
                    -victims.startOfMostImportant);
}

void takeVictims(const std::vector<VictimUnit>& chosen, Victims& victims) {
  if (chosen.empty()) return;
  victims.firstPriority = chosen.front().priority;
  const auto outranks = [](const VictimUnit& a, const VictimUnit& b) {
    return a.priority != b.priority ? a.priority > b.priority : a.start < b.start;
  };
  victims.startOfMostImportant = std::min_element(chosen.begin(), chosen.end(), outranks)->start;
  victims.pods.reserve(chosen.size());
  for (const VictimUnit& unit : chosen) {
    unit.forEachPod([&](PodId pod) {
      victims.pods.push_back(pod);
      // The offset makes every victim add harm, also one of negative priority.
      victims.prioritySum += unit.priority + (std::int64_t{1} << 31);
    });
  }
}

}  // namespace

Victims selectVictims(const Cycle& cycle, Trial& trial, NodeId node) {
  const Cluster& cluster = cycle.cluster;
  trial.moveTo(node);
  const std::span<const VictimUnit> sorted = cluster.index<VictimIndex>().below(node, cycle.pod.priority());
  std::vector<VictimUnit> lower(sorted.begin(), sorted.end());
  const auto evict = [&trial](PodId pod) { trial.remove(pod); };
  for (const VictimUnit& unit : lower) unit.forEachPod(evict);
  Victims victims{.node = node, .stillRejected = trial.check()};
  if (victims.stillRejected) return victims;

  // Give back as many as still fit.
  putBreachesFirst(cluster, lower);
  std::vector<VictimUnit>& chosen = lower;
  std::erase_if(chosen, [&](const VictimUnit& unit) {
    unit.forEachPod([&trial](PodId pod) { trial.add(pod); });
    if (!trial.check()) return true;
    unit.forEachPod(evict);
    victims.brokenBudgets += unit.breaches;
    return false;
  });
  if (victims.brokenBudgets > 0 && cycle.release.has(release::Behaviour::VictimsSortedByImportance)) {
    sortByImportance(cluster, chosen);
  }
  takeVictims(chosen, victims);
  return victims;
}

const Victims& leastHarmful(const Cycle& cycle, const std::vector<Victims>& candidates) {
  const TieRank tieRank(cycle);
  return *std::min_element(candidates.begin(), candidates.end(), [&tieRank](const Victims& a, const Victims& b) {
    const auto order = harmOf(a) <=> harmOf(b);
    return order != 0 ? order < 0 : tieRank(a.node) < tieRank(b.node);
  });
}

}  // namespace ksched::plugins
