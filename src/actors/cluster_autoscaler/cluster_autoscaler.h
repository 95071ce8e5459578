#pragma once

#include <vector>

#include "actors/scale_up/plan.h"
#include "api/object.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"

namespace ksched::cluster_autoscaler {

// Whether the snapshot shows its groups, its Deployment or its events.
bool runsIn(const Cluster& cluster);

// The nodes that are members of its groups.
NodeSet nodesOf(const Cluster& cluster);

// Has each node of a snapshot state the group that it has in `cluster`, which its names may then no longer show.
void pinGroups(const Cluster& cluster, std::vector<api::ObjectPtr>& snapshot);

// Cluster Autoscaler 1.36's loops, until no group grows. It leaves the cluster as it is.
scale_up::Plan plan(Cluster& cluster, const scale_up::Question& question);

}  // namespace ksched::cluster_autoscaler
