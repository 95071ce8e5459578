#include "plugins/preemption/default_preemption.h"

#include <algorithm>

#include "api/field_error.h"
#include "base/hash.h"
#include "base/lists.h"
#include "framework/histogram.h"
#include "plugins/preemption/known_victims.h"
#include "plugins/preemption/victim_index.h"
#include "plugins/preemption/victims.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

Status preemptionStatus(Code code, const std::string& text) { return {code, "preemption: " + text}; }

bool isBeingPreempted(const api::Pod& pod) {
  const api::Condition* target = api::findCondition(*pod.status.conditions, "DisruptionTarget");
  return pod.terminating() && target != nullptr && target->status == "True" &&
         target->reason == "PreemptionByScheduler";
}

// Whether the pod's earlier victims are still on their way out of a node that it can use.
bool awaitsVictims(const Cycle& cycle, const Failure& failure) {
  const NodeId node = cycle.cluster.nodeId(cycle.pod.status.nominatedNodeName);
  if (!node) return false;
  Code code = failure.preFilter.code;
  for (const Rejection& rejection : failure.rejections) {
    if (rejection.node == node) code = rejection.verdict.code;
  }
  return code != Code::UnschedulableAndUnresolvable && isBeingCleared(cycle.cluster, node, cycle.pod.priority());
}

// The nodes on which evictions might help.
std::vector<NodeId> resolvableNodes(const Cycle& cycle, const Failure& failure) {
  if (failure.preFilter.code == Code::Unschedulable) return cycle.cluster.nodeOrder();
  std::vector<NodeId> nodes;
  nodes.reserve(failure.rejections.size());
  for (const Rejection& rejection : failure.rejections) {
    if (rejection.verdict.code == Code::Unschedulable) nodes.push_back(rejection.node);
  }
  if (failure.onlyNodes && !cycle.release.has(release::Behaviour::NarrowedOutNodesAreUnresolvable)) {
    NodeSet unvisited = cycle.cluster.allNodes();
    for (const Rejection& rejection : failure.rejections) unvisited.erase(rejection.node);
    unvisited.forEach([&nodes](NodeId node) { nodes.push_back(node); });
  }
  return nodes;
}

struct DryRun {
  std::vector<Victims> candidates;
  std::vector<Rejection> rejections;
  std::size_t withoutVictims = 0;
  std::vector<std::string> errors;
};

// Tries nodes from a seeded start until it has `enough` candidates, of which one breaks no budget.
DryRun dryRun(Cycle& cycle, const std::vector<NodeId>& nodes, std::size_t enough) {
  DryRun run;
  Trial trial(cycle);
  const auto& known = cycle.cluster.index<KnownVictims>();
  known.startOn(cycle);
  bool anyHarmless = false;
  const std::int32_t priority = cycle.pod.priority();
  const bool grouped = groupsAreVictims(cycle.cluster);
  std::size_t at = nodes.empty() ? 0 : mix(cycle.seed, cycle.pod.metadata.name.hash()) % nodes.size();
  for (std::size_t tried = 0; tried < nodes.size() && (!anyHarmless || run.candidates.size() < enough); ++tried) {
    const NodeId node = nodes[at];
    at = at + 1 < nodes.size() ? at + 1 : 0;
    if (grouped ? cycle.cluster.index<VictimIndex>().below(node, priority).empty()
                : cycle.cluster.occupancy(node).lowestPriority >= priority) {
      ++run.withoutVictims;
      continue;
    }
    Victims victims = known.on(cycle, trial, node);
    if (victims.stillRejected && victims.stillRejected->verdict.code == Code::Error) {
      run.errors.push_back(statusOf(cycle, *victims.stillRejected).message());
    } else if (victims.stillRejected) {
      run.rejections.push_back(*victims.stillRejected);
    } else if (victims.pods.empty()) {
      run.errors.push_back(
          concat("expected at least one victim pod on node ", goQuoted(cycle.cluster.nodeName(node).text())));
    } else {
      anyHarmless |= victims.brokenBudgets == 0;
      run.candidates.push_back(std::move(victims));
    }
  }
  return run;
}

PostFilterResult noCandidate(const Cycle& cycle, DryRun& run, std::size_t resolvable) {
  if (!run.errors.empty()) {
    sortUnique(run.errors);
    return {preemptionStatus(Code::Error, api::aggregate(run.errors))};
  }
  const std::size_t allNodes = cycle.cluster.nodeCount();
  Histogram histogram;
  histogram.add(cycle, run.rejections);
  histogram.add("No preemption victims found for incoming pod", run.withoutVictims);
  histogram.add("Preemption is not helpful for scheduling", allNodes - resolvable);
  return {preemptionStatus(Code::Unschedulable, histogram.message(allNodes)), Symbol()};
}

}  // namespace

bool isBeingCleared(const Cluster& cluster, NodeId node, std::int32_t priority) {
  const std::vector<Occupancy::Resident>& pods = cluster.occupancy(node).pods;
  return std::any_of(pods.begin(), pods.end(), [&](Occupancy::Resident pod) {
    return victimPriority(cluster, pod) < priority && isBeingPreempted(cluster.pod(pod.id));
  });
}

void clearLowerNominations(const Cluster& cluster, NodeId node, std::int32_t priority, Effects& effects) {
  for (const PodId id : cluster.nominatedPods(node)) {
    const api::Pod& nominated = cluster.pod(id);
    if (nominated.priority() >= priority) continue;
    effects.edits.emplace_back(edited(nominated, [](api::Pod& pod) { pod.status.nominatedNodeName = {}; }));
  }
}

PostFilterResult DefaultPreemption::postFilter(Cycle& cycle, const Failure& failure, Effects& effects) const {
  if (cycle.pod.spec.preemptionPolicy == api::PreemptionPolicy::Never) {
    return {preemptionStatus(Code::Unschedulable, "not eligible due to preemptionPolicy=Never.")};
  }
  if (awaitsVictims(cycle, failure)) {
    return {preemptionStatus(Code::Unschedulable, "not eligible due to a terminating pod on the nominated node.")};
  }
  const std::vector<NodeId> nodes = resolvableNodes(cycle, failure);
  const std::size_t enough = std::max(nodes.size() * static_cast<std::size_t>(args_.minCandidateNodesPercentage) / 100,
                                      static_cast<std::size_t>(args_.minCandidateNodesAbsolute));
  DryRun run = dryRun(cycle, nodes, enough);
  if (run.candidates.empty()) return noCandidate(cycle, run, nodes.size());

  const Victims& chosen = leastHarmful(cycle, run.candidates);
  const Symbol nodeName = cycle.cluster.nodeName(chosen.node);
  clearLowerNominations(cycle.cluster, chosen.node, cycle.pod.priority(), effects);
  if (!cycle.release.has(release::Behaviour::PreemptionReportsSuccess)) return {Status(), nodeName, chosen.pods};
  const std::string text =
      concat("found a potential placement for pod on node ", nodeName, ", preempting ", chosen.pods.size(), " victims");
  return {preemptionStatus(Code::Success, text), nodeName, chosen.pods};
}

}  // namespace ksched::plugins
