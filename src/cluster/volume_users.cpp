#include "cluster/volume_users.h"

#include "base/lists.h"
#include "cluster/pod_order.h"

namespace ksched {

VolumeUsers::VolumeUsers(const Cluster& cluster) : cluster_(cluster) {
  for (std::size_t i = 0; i < cluster.podSlots(); ++i) {
    const PodId id(i);
    if (cluster.exists(id)) count(cluster.pod(id), id, cluster.nodeOf(id), 1);
  }
}

void VolumeUsers::update(const Delta& change) {
  if (const auto* before = api::as<api::Pod>(change.before)) count(*before, change.pod, cluster_.nodeOf(*before), -1);
  if (const auto* after = api::as<api::Pod>(change.after)) count(*after, change.pod, cluster_.nodeOf(change.pod), 1);
}

void VolumeUsers::count(const api::Pod& pod, PodId id, NodeId node, int sign) {
  if (!node) return;
  counts_.resize(cluster_.nodeSlots());
  Counts& counts = counts_[node.index()];
  for (const api::Volume& volume : pod.spec.volumes) {
    if (volume.ephemeral.isSet()) counts.ephemeral += sign;
    if (volume.disk.isSet()) counts.disks += sign;
    if (volume.claimName.empty()) continue;
    counts.claims += sign;
    std::vector<PodId>& users = users_[{pod.metadata.ns, volume.claimName}];
    if (sign > 0) {
      users.push_back(id);
    } else {
      std::erase(users, id);
    }
  }
}

std::vector<PodId> VolumeUsers::podsNaming(api::NamespacedName claim) const {
  const auto entry = users_.find(claim);
  if (entry == users_.end()) return {};
  std::vector<PodId> pods = entry->second;
  std::erase_if(pods, [this](PodId pod) { return !cluster_.allNodes().contains(cluster_.nodeOf(pod)); });
  sortUnique(pods, ByPodKey{cluster_});
  return pods;
}

}  // namespace ksched
