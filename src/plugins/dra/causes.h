#pragma once

#include "framework/evidence.h"
#include "plugins/dra/allocator.h"

// Why DynamicResources turned down a node or a pod.
namespace ksched::plugins::dra {

void explainAllocation(const Cycle& cycle, const Plan& plan, NodeId node, const Allocation& failed, Evidence& out);
void explainUnavailableClaim(const Cycle& cycle, const api::ResourceClaim& claim, Evidence& out);
void explainUnusableClaims(const Cluster& cluster, PodId pod, Evidence& out);

}  // namespace ksched::plugins::dra
