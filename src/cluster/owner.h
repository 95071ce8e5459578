#pragma once

#include <string>
#include <vector>

#include "api/object.h"
#include "api/workloads.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"

namespace ksched {

// The workload that users edit to change a pod: a ReplicaSet's Deployment, or the pod itself if it has no controller.
struct Owner {
  Symbol kind;
  api::NamespacedName key;
  bool custom = false;  // see OwnerReference::isCustom()

  bool isPod() const { return kind == "Pod"; }
  bool is(const api::Kind& workload) const { return kind == workload.name && !custom; }
  bool operator==(const Owner&) const = default;
};

Owner ownerOf(const Cluster& cluster, const api::Pod& pod);

Owner asOwner(const api::Object& workload);
// Null if the cluster lacks it, or its kind is a custom one.
api::ObjectPtr objectOf(const Cluster& cluster, const Owner& owner);
// The pods that it controls, directly or through ReplicaSets, and that have not ended; oldest first.
std::vector<PodId> podsOf(const Cluster& cluster, const Owner& owner);
// Ended ones too, in no order.
std::vector<PodId> podsIn(const Cluster& cluster, Symbol ns);
// Finds objects as they are now, and as they were when the cluster was made.
api::Lookup lookupIn(const Cluster& cluster);
const api::Lookup& initialLookup(const Cluster& cluster);
// The template of the pod's own revision, if the cluster has it.
const api::PodTemplate* templateOf(const Cluster& cluster, const api::Pod& pod);

// "Deployment shop/web".
std::string toString(const Owner& owner);

}  // namespace ksched
