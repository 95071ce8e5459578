#pragma once

#include <string>

#include "cluster/cluster.h"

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

// "Deployment shop/web".
std::string toString(const Owner& owner);

}  // namespace ksched
