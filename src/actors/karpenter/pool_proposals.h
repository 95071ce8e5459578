#pragma once

#include <cstdint>
#include <vector>

#include "actors/karpenter/inventory.h"
#include "actors/karpenter/pass.h"
#include "actors/karpenter/requirements.h"
#include "api/taint.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "evidence/proposal.h"

// Changes to a NodePool or its class.
namespace ksched::karpenter {

// Lets the pool's nodes have the labels that are needed.
// `isAsked` says that the pod itself selects them.
void proposeWidening(const Cluster& cluster, const Pool& pool, const Requirements& needed, const OpenKeys& open,
                     bool isAsked, Proposals& out);
Proposal declaringStartupTaint(const Cluster& cluster, const Pool& pool, const api::Taint& taint);

// Just enough for the nodes that the pods need.
void proposeHigherLimits(const Cluster& cluster, Symbol pool, const std::vector<PodId>& pods, Proposals& out);

// Adds `more` bytes to the disk of the pool's nodes.
void proposeLargerDisk(const Cluster& cluster, const Pool& pool, std::int64_t more, Proposals& out);

void proposeMendingClass(const Pool& pool, Proposals& out);

}  // namespace ksched::karpenter
