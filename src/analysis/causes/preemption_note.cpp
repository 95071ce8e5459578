#include "analysis/causes/preemption_note.h"

#include <algorithm>

#include "analysis/causes/victims.h"
#include "api/disruption_budget.h"
#include "base/phrases.h"
#include "evidence/wording.h"

namespace ksched::analysis {
namespace {

// Each costs a cycle with preemption.
constexpr std::size_t kMostBudgetsTried = 8;

}  // namespace

std::vector<std::string> leavingVictims(const Cycle& cycle) {
  std::vector<std::string> names;
  const NodeId node = cycle.cluster.nodeId(cycle.pod.status.nominatedNodeName);
  if (!node) return names;
  for (const Occupancy::Resident& resident : cycle.cluster.occupancy(node).pods) {
    const api::Pod& other = cycle.cluster.pod(resident.id);
    if (other.terminating() && resident.priority < cycle.pod.priority()) names.push_back(toString(other.key()));
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string whyPreemptionCannotHelp(const Cycle& cycle, const Survey& survey) {
  const std::vector<const Plugin*>& postFilters = cycle.profile.at(Point::PostFilter);
  if (std::none_of(postFilters.begin(), postFilters.end(),
                   [](const Plugin* plugin) { return plugin->name == "DefaultPreemption"; })) {
    return "Preemption cannot help: it is turned off in this profile.";
  }
  std::vector<NodeId> crowded;
  for (const Survey::Node& node : survey.nodes()) {
    if (node.yieldsToEviction()) crowded.push_back(node.id);
  }
  if (crowded.empty()) return "Preemption cannot help: the scheduler evicts no pod for these reasons.";
  if (cycle.pod.spec.preemptionPolicy == api::PreemptionPolicy::Never) {
    return "Preemption cannot help: the pod's preemptionPolicy is Never.";
  }
  std::sort(crowded.begin(), crowded.end());
  const std::string where =
      crowded.size() > 2 ? "the " + counted(crowded.size(), "candidate node") : namesOrCount(cycle.cluster, crowded);
  const std::int32_t priority = cycle.pod.priority();
  const bool anyLower = std::any_of(crowded.begin(), crowded.end(), [&](NodeId node) {
    return cycle.cluster.occupancy(node).lowestPriority < priority;
  });
  if (!anyLower) return concat("Preemption cannot help: no pod on ", where, " has a priority below ", priority, '.');
  return concat("Preemption cannot help: on ", where, ", evicting every pod with a priority below ", priority,
                " is not enough.");
}

std::string budgetThatSteers(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod,
                             const outcome::Preemption& preemption) {
  std::size_t tried = 0;
  for (const auto* budget : cluster.all<api::PodDisruptionBudget>()) {
    if (budget->status.disruptionsAllowed > 0) continue;
    if (++tried > kMostBudgetsTried) break;
    const std::string name = toString(budget->key());
    const Transaction transaction(cluster);
    cluster.apply(edited(*budget, [](api::PodDisruptionBudget& copy) { copy.status.disruptionsAllowed = 1; }));
    const auto instead = attemptAlone(scheduler, cluster, pod, outcome::Detail::Brief).outcome.preemption;
    if (instead && instead->victims != preemption.victims) {
      return concat("Disruption budget ", name, " allows no eviction, and that outranks priority. If it allowed one, ",
                    victimNames(cluster, instead->victims), " on ", instead->nominatedNode, " would go instead.");
    }
  }
  return "";
}

}  // namespace ksched::analysis
