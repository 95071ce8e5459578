#pragma once

#include <vector>

#include "cluster/cluster.h"
#include "evidence/proposal.h"

// Making room by running fewer replicas of a Deployment.
namespace ksched::analysis {

// The fewest replicas on the node without which the pod's requests fit there; none if that is not enough.
std::vector<PodId> replicasInTheWay(const Cluster& cluster, PodId pod, NodeId node);

// Scales their Deployments down by just these pods.
Proposal scalingDown(const Cluster& cluster, const std::vector<PodId>& replicas);

}  // namespace ksched::analysis
