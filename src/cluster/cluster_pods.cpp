#include <tuple>

#include "api/pod.h"
#include "cluster/cluster.h"
#include "cluster/pod_order.h"

namespace ksched {
namespace {

// Replicas, and versions of one pod, mostly share all that a Footprint is computed from.
bool sameFootprint(const api::Pod& a, const api::Pod& b, const release::Release& release) {
  const auto inputs = [](const api::Pod& pod) {
    return std::tie(pod.spec.containers, pod.spec.initContainers, pod.spec.resources, pod.spec.overhead,
                    pod.status.containerStatuses, pod.status.initContainerStatuses, pod.status.resources,
                    pod.status.allocatedResources);
  };
  return inputs(a) == inputs(b) && api::resizeIsInfeasible(a, release) == api::resizeIsInfeasible(b, release);
}

bool isNominated(const api::Pod& pod) { return pod.pending() && !pod.status.nominatedNodeName.empty(); }

}  // namespace

void Cluster::storePod(api::NamespacedName key, Delta& change) {
  const auto [entry, added] = podIds_.try_emplace(key, pods_.size());
  if (added) pods_.emplace_back();
  const PodId id = change.pod = entry->second;
  auto pod = std::static_pointer_cast<const api::Pod>(change.after);

  std::shared_ptr<const Footprint> footprint;
  if (pod) {
    const PodId likely = exists(id) ? id : lastStoredPod_;
    const bool reusable = likely && exists(likely) && sameFootprint(*pod, this->pod(likely), release_);
    footprint = reusable ? pods_[likely.index()].footprint : std::make_shared<Footprint>(*pod, release_);
  }
  change.vacated = nodeOf(id);
  if (exists(id)) vacate(id);
  PodSlot& slot = pods_[id.index()];
  change.before = std::exchange(slot.object, std::move(pod));
  slot.footprint = std::move(footprint);
  if (exists(id)) occupy(id);
  lastStoredPod_ = id;
}

void Cluster::occupy(PodId id) {
  PodSlot& slot = pods_[id.index()];
  const api::Pod& pod = *slot.object;
  slot.priority = pod.priority();
  if (isNominated(pod)) {
    const NodeId node = nodeSlot(pod.status.nominatedNodeName);
    nodes_[node.index()].nominated.push_back(id);
    nodesWithNominations_.insert(node);
  } else if (pod.hasNode() && !pod.ended()) {
    slot.node = nodeSlot(pod.spec.nodeName);
    occupancies_[slot.node.index()].add({id, slot.priority}, *slot.footprint);
  }
}

void Cluster::vacate(PodId id) {
  PodSlot& slot = pods_[id.index()];
  if (isNominated(*slot.object)) {
    const NodeId node = nodeSlot(slot.object->status.nominatedNodeName);
    std::vector<PodId>& nominated = nodes_[node.index()].nominated;
    std::erase(nominated, id);
    nodesWithNominations_.set(node, !nominated.empty());
  } else if (slot.node) {
    occupancies_[slot.node.index()].remove(id, *slot.footprint);
    slot.node = {};
  }
}

PodId Cluster::podId(api::NamespacedName key) const {
  const auto entry = podIds_.find(key);
  return entry != podIds_.end() && exists(entry->second) ? entry->second : PodId();
}

NodeId Cluster::nodeOf(const api::Pod& pod) const {
  if (!pod.hasNode() || pod.ended()) return {};
  const auto entry = nodeIds_.find(pod.spec.nodeName);
  return entry != nodeIds_.end() ? entry->second : NodeId();
}

std::vector<PodId> Cluster::pendingPods() const {
  std::vector<PodId> pending;
  for (std::size_t i = 0; i < pods_.size(); ++i) {
    if (!pods_[i].node && pods_[i].object && pods_[i].object->pending()) pending.emplace_back(i);
  }
  sortByArrival(*this, pending);
  return pending;
}

}  // namespace ksched
