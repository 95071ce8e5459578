#include "plugins/spread/spread_constraint.h"

#include "api/workloads.h"
#include "cluster/node_label_index.h"
#include "cluster/pod_selectors.h"
#include "cluster/taint_index.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

void requireLabel(api::LabelSelector& selector, Symbol key, Symbol value) {
  if (const Symbol* known = selector.matchLabels.find(key); known != nullptr && *known != value) {
    selector.matchExpressions.push_back({key, api::SelectorOperator::In, {value}});
  } else {
    selector.matchLabels[key] = value;
  }
}

template <class Controller>
const api::LabelSelector* selectorOfOwner(const Cluster& cluster, const api::Pod& pod) {
  const auto* controller = cluster.controllerOf<Controller>(pod);
  if (controller == nullptr || pod.metadata.controller()->apiVersion != Controller::kKind.apiVersion) return nullptr;
  return controller->spec.selector ? &*controller->spec.selector : nullptr;
}

// The pod's siblings: what its Services and its controller select.
api::LabelSelector siblingSelector(const Cluster& cluster, const api::Pod& pod) {
  api::LabelSelector selector;
  for (const api::Service* service : cluster.index<PodSelectors>().services(pod)) {
    for (const auto& [key, value] : service->spec.selector) selector.matchLabels[key] = value;
  }
  if (const api::LabelSelector* owned = selectorOfOwner<api::ReplicationController>(cluster, pod)) {
    for (const auto& [key, value] : owned->matchLabels) selector.matchLabels[key] = value;
  }
  for (const api::LabelSelector* owned :
       {selectorOfOwner<api::ReplicaSet>(cluster, pod), selectorOfOwner<api::StatefulSet>(cluster, pod)}) {
    if (owned == nullptr) continue;
    for (const auto& [key, value] : owned->matchLabels) requireLabel(selector, key, value);
    selector.matchExpressions.insert(selector.matchExpressions.end(), owned->matchExpressions.begin(),
                                     owned->matchExpressions.end());
  }
  return selector;
}

SpreadConstraint resolveConstraint(const api::TopologySpreadConstraint& given,
                                   std::optional<api::LabelSelector> selector, const api::Pod& pod,
                                   const release::Release& release) {
  SpreadConstraint constraint{.topologyKey = given.topologyKey, .maxSkew = given.maxSkew};
  if (release.has(release::Behaviour::SpreadHonoursMinDomains)) constraint.minDomains = given.minDomains.value_or(1);
  if (release.has(release::Behaviour::SpreadHonoursInclusionPolicies)) {
    constraint.honoursAffinity = given.nodeAffinityPolicy != api::InclusionPolicy::Ignore;
    constraint.honoursTaints = given.nodeTaintsPolicy == api::InclusionPolicy::Honor;
  }
  constraint.pods.terms.push_back({.namespaces = {pod.metadata.ns}, .selector = std::move(selector)});
  constraint.pods.skipTerminating = true;
  return constraint;
}

std::optional<api::LabelSelector> ownSelector(const api::TopologySpreadConstraint& given, const api::Pod& pod,
                                              const release::Release& release) {
  std::optional<api::LabelSelector> selector = given.labelSelector;
  if (!selector || !release.has(release::Behaviour::SpreadMergesMatchLabelKeys)) return selector;
  for (const Symbol key : given.matchLabelKeys) {
    if (const Symbol* value = pod.labels().find(key)) requireLabel(*selector, key, *value);
  }
  return selector;
}

}  // namespace

std::vector<SpreadConstraint> spreadConstraints(const Cluster& cluster, const api::Pod& pod,
                                                const api::PodTopologySpreadArgs& args, api::WhenUnsatisfiable kind) {
  static const std::vector<api::TopologySpreadConstraint> systemDefaults{
      {.maxSkew = 3, .topologyKey = api::kHostnameLabel, .whenUnsatisfiable = api::WhenUnsatisfiable::ScheduleAnyway},
      {.maxSkew = 5, .topologyKey = api::kZoneLabel, .whenUnsatisfiable = api::WhenUnsatisfiable::ScheduleAnyway}};

  std::vector<SpreadConstraint> constraints;
  for (std::size_t i = 0; i < pod.spec.topologySpreadConstraints.size(); ++i) {
    const api::TopologySpreadConstraint& given = pod.spec.topologySpreadConstraints[i];
    if (given.whenUnsatisfiable != kind) continue;
    constraints.push_back(resolveConstraint(given, ownSelector(given, pod, cluster.release()), pod, cluster.release()));
    constraints.back().indexInPod = i;
  }
  if (!pod.spec.topologySpreadConstraints.empty()) return constraints;

  std::optional<api::LabelSelector> siblings;
  for (const api::TopologySpreadConstraint& given : args.systemDefaults ? systemDefaults : args.defaultConstraints) {
    if (given.whenUnsatisfiable != kind) continue;
    if (!siblings) siblings = siblingSelector(cluster, pod);
    if (siblings->empty()) break;
    constraints.push_back(resolveConstraint(given, siblings, pod, cluster.release()));
  }
  return constraints;
}

NodeSet nodesWithKeys(const Cluster& cluster, const std::vector<SpreadConstraint>& constraints) {
  NodeSet nodes = cluster.allNodes();
  for (const SpreadConstraint& constraint : constraints) {
    nodes &= cluster.index<NodeLabelIndex>().topology(constraint.topologyKey).labelledNodes();
  }
  return nodes;
}

NodeSet includedNodes(const Cluster& cluster, const api::Pod& pod, const SpreadConstraint& constraint, NodeSet nodes) {
  if (constraint.honoursAffinity) nodes &= cluster.index<NodeLabelIndex>().nodesAllowedBy(pod.spec);
  if (constraint.honoursTaints) nodes &= cluster.index<TaintIndex>().nodesTolerating(*pod.spec.tolerations);
  return nodes;
}

std::shared_ptr<const NodeCounts> countedPods(const Cluster& cluster, const SpreadConstraint& constraint) {
  const std::optional<api::LabelSelector>& selector = constraint.selector();
  if (selector && selector->empty() && !cluster.release().has(release::Behaviour::EmptySpreadSelectorCountsAll)) {
    return std::make_shared<NodeCounts>();
  }
  return cluster.index<PodTallies>().count(constraint.pods);
}

}  // namespace ksched::plugins
