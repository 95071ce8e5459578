#pragma once

#include <cstdint>
#include <vector>

#include "api/pod.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "evidence/proposal.h"

// What helps a workload that its pods' causes do not show.
namespace ksched::analysis {

// For a Deployment whose new `pod` is stuck or refused while older ones remain: another strategy, or the way back.
void proposeForRollout(const Cluster& cluster, const Owner& owner, const api::Pod& pod, Proposals& out);

// For a pod, as its controller sent it, that admission has refused. `missing` such pods are needed.
void proposeForRefusal(Cluster& cluster, const api::Pod& pod, std::int64_t missing, Proposals& out);

// The StatefulSet's pods that are being deleted on a node that is down, and so are never replaced.
std::vector<PodId> abandonedPodsOf(const Cluster& cluster, const Owner& owner);
void proposeForAbandoned(const Cluster& cluster, const Owner& owner, Proposals& out);

}  // namespace ksched::analysis
