#include "queue/audience.h"

#include <algorithm>
#include <bit>

#include "api/pod_term.h"
#include "base/lists.h"
#include "plugins/ports/node_ports.h"
#include "plugins/resources/node_resources_fit.h"
#include "release/behaviour.h"

namespace ksched::queue {
namespace {

using outcome::EventDecision;
using outcome::EventVerdict;

// The kubelet's own admission checks. They ignore cordons, NoExecute taints and the scheduler's configuration.
std::optional<EventDecision> preCheck(const Cluster& cluster, PodId id, NodeId nodeId) {
  const api::Pod& pod = cluster.pod(id);
  const api::Node& node = cluster.node(nodeId);
  const Footprint& footprint = cluster.footprint(id);
  const Occupancy& occupancy = cluster.occupancy(nodeId);

  const plugins::ResourceDemand demand(footprint.requests, &cluster.index<DeviceResources>());
  if (const std::uint64_t lacked = demand.shortage(cluster.allocatable(nodeId), occupancy.requested).asks) {
    return EventDecision{EventVerdict::PreCheckFailed,
                         "too little free on the node:", demand.asks()[std::countr_zero(lacked)].resource};
  }
  if (!api::allowsNode(pod.spec, node.metadata.name, node.labels())) {
    return EventDecision{EventVerdict::PreCheckFailed, "the node does not match its selector or affinity"};
  }
  if (plugins::portsConflict(footprint.ports, occupancy.ports))
    return EventDecision{EventVerdict::PreCheckFailed, "a host port is taken"};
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
      contains(entry.rejectors, "PodTopologySpread")) {
    return true;
  }
  const auto& terms = pod.spec.affinity->podAffinity.required;
  return std::any_of(terms.begin(), terms.end(), [&](const api::PodAffinityTerm& term) {
    return api::selects(term, pod.metadata.ns, bound, cluster.namespaceLabels(bound.metadata.ns));
  });
}

}  // namespace

std::optional<EventDecision> excludedFrom(const Notice& notice, const Cluster& cluster, const Entry& entry) {
  const Delta& change = notice.change;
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
