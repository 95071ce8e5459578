#include "analysis/fixes/pod_proposals.h"

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "actors/controllers/blueprint.h"
#include "actors/controllers/clone_node.h"
#include "analysis/causes/survey.h"
#include "analysis/fixes/fix_search.h"
#include "analysis/fixes/node_proposals.h"
#include "analysis/gaps/gaps.h"
#include "api/devices.h"
#include "api/object.h"
#include "api/priority_class.h"
#include "api/storage.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "base/json_string.h"
#include "base/maps.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "cluster/pod_order.h"
#include "cluster/resources.h"
#include "evidence/change.h"
#include "evidence/patch.h"
#include "framework/cycle.h"
#include "framework/profile.h"
#include "plugins/resources/requests.h"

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

// A cut that makes room for one more replica is mostly too little for all of them, and their next rollout.
void proposeCutForAll(const Cycle& cycle, const Survey& survey, Proposals& out) {
  const Cluster& cluster = cycle.cluster;
  const Owner owner = ownerOf(cluster, cycle.pod);
  const api::ObjectPtr workload =
      owner.is(api::Deployment::kKind) || owner.is(api::StatefulSet::kKind) ? objectOf(cluster, owner) : nullptr;
  if (!workload) return;
  std::unordered_map<NodeId, std::int64_t> own;
  for (const PodId pod : podsOf(cluster, owner)) own[cluster.nodeOf(pod)] += cluster.footprint(pod).requests.cpu;
  std::vector<std::int64_t> free;
  for (const Survey::Node& node : survey.nodes()) {
    if (node.lacksOnlyRoom())
      free.push_back(wrappingAdd(cluster.unrequested(node.id, api::kCpu), entryOrEmpty(own, node.id)));
  }
  const std::int64_t asked = cluster.footprint(cycle.podId).requests.cpu;
  const std::int64_t most =
      largestShare(free, controllers::wantedPods(*workload) + (owner.is(api::Deployment::kKind) ? 1 : 0), asked);
  if (most < asked) plugins::proposeLowerRequest(cycle, api::kCpu, most, out);
}

// For a pod whose schedulerName no profile has.
void proposeSchedulerNames(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod, Proposals& out) {
  if (cluster.pod(pod).terminating() || isAnswered(cluster, cluster.pod(pod).schedulerName())) return;
  for (const Profile& profile : scheduler.profiles) {
    const Symbol name = profile.schedulerName;
    out.push_back({Action::OtherScheduler,
                   concat("Set schedulerName: ", name),
                   {editing(cluster, pod, {Op::set("spec/schedulerName", name)})},
                   0.5,
                   concat("It loses whatever ", cluster.pod(pod).schedulerName(), " would do for it.")});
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
    out.push_back({Action::RaisePriority,
                   concat("Raise the priority to ", higher.value, " with class ", higher.metadata.name),
                   {editing(cluster, pod, {Op::set("spec/priorityClassName", higher.metadata.name)})},
                   0.6 + 0.1 * static_cast<double>(i)});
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

  proposeNewNode(cluster, survey, proposals);
  if (attempt.decision.cycle) proposeCutForAll(*attempt.decision.cycle, survey, proposals);
  if (std::any_of(survey.nodes().begin(), survey.nodes().end(), std::mem_fn(&Survey::Node::yieldsToEviction))) {
    proposePriorities(cluster, pod, proposals);
  }
  return proposals;
}

std::int64_t largestShare(const std::vector<std::int64_t>& free, std::int64_t members, std::int64_t asked) {
  std::int64_t fits = 0;
  for (std::int64_t most = asked; fits < most;) {
    const std::int64_t share = most - (most - fits) / 2;
    std::int64_t slots = 0;
    for (const std::int64_t left : free) slots += std::clamp<std::int64_t>(left / share, 0, members);
    if (slots >= members) {
      fits = share;
    } else {
      most = share - 1;
    }
  }
  return fits;
}

}  // namespace ksched::analysis
