#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "api/pod.h"
#include "api/taint.h"
#include "api/workloads.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "evidence/proposal.h"

namespace ksched::scale_up {

// The pod that the DaemonSet's template makes, not yet tied to a node.
api::Pod daemonPodOf(const api::DaemonSet& set);

// A copy of a pod that comes with each node, running on this one.
api::Pod runningOn(api::Pod pod, Symbol node);

// `prefix` and the lowest number above `last` that no node has. `last` becomes that number.
Symbol unusedNodeName(const Cluster& cluster, std::string_view prefix, std::int64_t& last);

// The zones that a what-if has taken: all their nodes are down, and some were not in the snapshot.
std::vector<Symbol> lostZones(const Cluster& cluster);

// Lets the pod's workload onto the nodes of a pool, whose `noun` is "pool gpu".
Proposal toleratingPool(const Cluster& cluster, PodId pod, const std::vector<api::Taint>& taints, std::string_view noun,
                        bool isMeant);

}  // namespace ksched::scale_up
