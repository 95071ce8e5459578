#include "analysis/general_proposals.h"

#include <algorithm>

#include "admit/what_if.h"
#include "api/devices.h"
#include "api/priority_class.h"
#include "api/storage.h"
#include "base/json_string.h"
#include "cluster/pod_order.h"
#include "framework/wording.h"

namespace ksched::analysis {
namespace {

// What a copy is made from, and the nodes whose names it must avoid. All the objects would do, but are slow to list.
std::vector<api::ObjectPtr> partsOfNode(const Cluster& cluster, NodeId id) {
  const Symbol name = cluster.nodeName(id);
  std::vector<api::ObjectPtr> parts;
  for (const NodeId node : cluster.nodeOrder()) {
    if (!cluster.nodeName(node).text().starts_with(name.text())) continue;
    parts.push_back(cluster.get(api::Node::kKind, cluster.node(node).key()));
  }
  std::vector<PodId> pods;
  for (const Load::Resident& resident : cluster.load(id).pods) pods.push_back(resident.id);
  sortByKey(cluster, pods);
  for (const PodId pod : pods) parts.push_back(cluster.podPtr(pod));
  if (api::ObjectPtr drivers = cluster.get(api::CsiNode::kKind, {{}, name})) parts.push_back(std::move(drivers));
  for (const auto* slice : cluster.all<api::ResourceSlice>()) {
    if (slice->spec.reach.nodeName == name) parts.push_back(cluster.get(slice->kind(), slice->key()));
  }
  return parts;
}

}  // namespace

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

void proposePriorities(const Cluster& cluster, PodId pod, Proposals& out) {
  constexpr std::size_t kClassesTried = 4;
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

void proposeNodeLike(const Cluster& cluster, NodeId like, Proposals& out, std::int32_t count) {
  const Symbol name = cluster.nodeName(like);
  Proposal proposal{.action = kAddNodes,
                    .summary = concat("Add ", counted(count, "node"), " like ", name),
                    .risk = Risk::Serious,
                    .size = 0.55,
                    .caution = "Grow its node group; no kubectl command does that."};
  for (api::ObjectPtr& object : admit::cloneNode(partsOfNode(cluster, like), name, count)) {
    proposal.edits.emplace_back(Put{std::move(object)});
  }
  out.push_back(std::move(proposal));
}

}  // namespace ksched::analysis
