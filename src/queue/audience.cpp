#include "queue/audience.h"

#include <algorithm>

#include "api/well_known.h"
#include "release/behaviour.h"

namespace ksched::queue {
namespace {

using outcome::EventDecision;
using outcome::EventVerdict;

// The first resource of which the node has too little left.
Symbol lackedResource(const Resources& wanted, const Resources& allocatable, const Resources& requested) {
  const auto lacks = [&](Symbol resource) {
    const std::int64_t amount = wanted.get(resource);
    return amount > 0 && amount > wrappingSubtract(allocatable.get(resource), requested.get(resource));
  };
  for (const Symbol resource : {api::kPods, api::kCpu, api::kMemory, api::kEphemeralStorage}) {
    if (lacks(resource)) return resource;
  }
  for (const auto& [resource, amount] : wanted.scalars) {
    if (lacks(resource)) return resource;
  }
  return {};
}

// The kubelet's own admission checks. They ignore cordons, NoExecute taints and the scheduler's configuration.
std::optional<EventDecision> preCheck(const Cluster& cluster, PodId id, NodeId nodeId) {
  const api::Pod& pod = cluster.pod(id);
  const api::Node& node = cluster.node(nodeId);
  const Footprint& footprint = cluster.footprint(id);
  const Load& load = cluster.load(nodeId);

  if (const Symbol lacked = lackedResource(footprint.requests, cluster.allocatable(nodeId), load.requested);
      !lacked.empty()) {
    return EventDecision{EventVerdict::PreCheckFailed, "the node has too little room:", lacked};
  }
  if (!api::allowsNode(pod.spec, node.metadata.name, node.labels())) {
    return EventDecision{EventVerdict::PreCheckFailed, "the node does not match its selector or affinity"};
  }
  for (const api::HostPort& port : footprint.ports) {
    if (std::any_of(load.ports.begin(), load.ports.end(), [&](const auto& used) { return port.conflictsWith(used); })) {
      return EventDecision{EventVerdict::PreCheckFailed, "a host port is taken"};
    }
  }
  for (const api::Taint& taint : node.spec.taints) {
    if (taint.effect == api::TaintEffect::NoSchedule &&
        !api::tolerates(*pod.spec.tolerations, taint, cluster.release())) {
      return EventDecision{EventVerdict::PreCheckFailed, "untolerated taint", taint.key};
    }
  }
  return std::nullopt;
}

bool isRelated(const Cluster& cluster, const Entry& entry, const api::Pod& bound) {
  const api::Pod& pod = cluster.pod(entry.id());
  if (cluster.release().has(release::Behaviour::PodUpdatesAreSplit) && pod.metadata.ns == bound.metadata.ns &&
      std::find(entry.rejectors.begin(), entry.rejectors.end(), "PodTopologySpread") != entry.rejectors.end()) {
    return true;
  }
  const auto& terms = pod.spec.affinity->podAffinity.required;
  return std::any_of(terms.begin(), terms.end(), [&](const api::PodAffinityTerm& term) {
    const Symbol ns = bound.metadata.ns;
    const bool inScope = term.namespaces.empty() && !term.namespaceSelector
                             ? ns == pod.metadata.ns
                             : std::find(term.namespaces.begin(), term.namespaces.end(), ns) != term.namespaces.end() ||
                                   api::matches(term.namespaceSelector, cluster.namespaceLabels(ns));
    return inScope && api::matches(term.labelSelector, bound.labels());
  });
}

}  // namespace

std::optional<EventDecision> excludedFrom(const Notice& notice, const Cluster& cluster, const Entry& entry) {
  const Change& change = notice.change;
  if (notice.audience == Audience::FittingTheNode) return preCheck(cluster, entry.id(), change.node);
  if (notice.audience == Audience::RelatedToThePod && !isRelated(cluster, entry, *api::as<api::Pod>(change.after))) {
    return unrelated();
  }
  if (notice.audience == Audience::NoHigherPriority &&
      cluster.pod(entry.id()).priority() > api::as<api::Pod>(change.before)->priority()) {
    return EventDecision{.cause = "the nomination that was dropped had a lower priority"};
  }
  return std::nullopt;
}

}  // namespace ksched::queue
