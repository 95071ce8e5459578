#include "analysis/fixes/pod_proposals.h"

#include <algorithm>
#include <functional>

#include "actors/controllers/clone_node.h"
#include "analysis/causes/survey.h"
#include "analysis/fixes/fix_search.h"
#include "api/devices.h"
#include "api/priority_class.h"
#include "api/storage.h"
#include "base/json_string.h"
#include "base/phrases.h"
#include "cluster/pod_order.h"

namespace ksched::analysis {
namespace {

constexpr std::size_t kNodesTried = 16;
constexpr std::size_t kAlikeNodesTried = 3;
constexpr std::size_t kClassesTried = 4;

void proposeOn(const Survey::Node& node, Proposals& out) {
  const std::size_t first = out.size();
  for (const Obstacle& obstacle : node.obstacles) obstacle.cause->propose(obstacle, out);
  for (std::size_t i = first; i < out.size(); ++i) {
    out[i].node = node.id;
    out[i].obstaclesLeft = static_cast<std::uint32_t>(node.obstacles.size() - 1);
  }
}

// A copy is empty and uncordoned, but lies in the same zone.
bool copyMayFit(const Survey::Node& node) {
  return std::all_of(node.obstacles.begin(), node.obstacles.end(), [](const Obstacle& obstacle) {
    return obstacle.evictable || obstacle.cause->topic == Topic::Cordon || obstacle.cause->topic == Topic::Room;
  });
}

// For a pod whose schedulerName no profile has.
void proposeSchedulerNames(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod, Proposals& out) {
  if (cluster.pod(pod).terminating()) return;
  for (const Profile& profile : scheduler.profiles) {
    const Symbol name = profile.schedulerName;
    out.push_back({.action = "scheduler",
                   .summary = concat("Set schedulerName: ", name),
                   .edits = {edited(cluster.pod(pod), [name](api::Pod& copy) { copy.spec.schedulerName = name; })},
                   .patch = {{{"/spec/schedulerName", jsonQuoted(name.text())}}},
                   .patched = pod,
                   .caution = concat("It loses whatever ", cluster.pod(pod).schedulerName(), " would do for it.")});
  }
}

// The next few PriorityClasses above the pod's priority.
void proposePriorities(const Cluster& cluster, PodId pod, Proposals& out) {
  std::vector<const api::PriorityClass*> classes = cluster.all<api::PriorityClass>();
  std::erase_if(classes, [&](const api::PriorityClass* candidate) {
    return candidate->value <= cluster.pod(pod).priority() || candidate->metadata.name.text().starts_with("system-") ||
           candidate->preemptionPolicy == api::PreemptionPolicy::Never;
  });
  std::stable_sort(classes.begin(), classes.end(), [](const auto* a, const auto* b) { return a->value < b->value; });
  for (std::size_t i = 0; i < std::min(classes.size(), kClassesTried); ++i) {
    const api::PriorityClass& higher = *classes[i];
    const auto raise = [&](api::Pod& copy) {
      copy.spec.priorityClassName = higher.metadata.name;
      copy.spec.priority = higher.value;
      copy.spec.preemptionPolicy = api::PreemptionPolicy::PreemptLowerPriority;
    };
    out.push_back({.action = "priority",
                   .summary = concat("Raise the priority to ", higher.value, " with class ", higher.metadata.name),
                   .risk = Risk::Serious,
                   .size = 0.6 + 0.1 * static_cast<double>(i),
                   .edits = {edited(cluster.pod(pod), raise)},
                   .patch = {{{"/spec/priorityClassName", jsonQuoted(higher.metadata.name.text())}}},
                   .patched = pod,
                   .preempts = true});
  }
}

}  // namespace

Proposals proposalsFor(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod,
                       scheduler::Attempt& attempt, NodeId node) {
  Proposals proposals;
  if (attempt.outcome.result == outcome::Result::Skipped) proposeSchedulerNames(scheduler, cluster, pod, proposals);
  const Survey survey(scheduler, cluster, pod, attempt, {.only = node});
  for (const Obstacle& refusal : survey.refusals()) refusal.cause->propose(refusal, proposals);
  for (const Survey::Node* near : survey.varied(kNodesTried, kAlikeNodesTried)) {
    if (near->obstacles.size() <= kMostStepsInAFix) proposeOn(*near, proposals);
  }
  if (node) return proposals;

  std::size_t copied = 0;
  for (const Survey::Node& near : survey.nodes()) {
    if (copied == kAlikeNodesTried) break;
    if (!copyMayFit(near)) continue;
    proposals.push_back(addingNodesLike(cluster, near.id, 1));
    ++copied;
  }
  if (std::any_of(survey.nodes().begin(), survey.nodes().end(), std::mem_fn(&Survey::Node::yieldsToEviction))) {
    proposePriorities(cluster, pod, proposals);
  }
  return proposals;
}

Proposal addingNodesLike(const Cluster& cluster, NodeId like, std::int32_t count) {
  const Symbol name = cluster.nodeName(like);
  Proposal proposal{.action = kAddNodes,
                    .summary = concat("Add ", counted(count, "node"), " like ", name),
                    .risk = Risk::Serious,
                    .size = 0.55,
                    .caution = "Grow its node group; no kubectl command does that."};
  for (api::ObjectPtr& object : controllers::cloneNode(cluster, like, count)) {
    proposal.edits.emplace_back(Put{std::move(object)});
  }
  return proposal;
}

}  // namespace ksched::analysis
