#pragma once

#include <string>

#include "actors/karpenter/inventory.h"
#include "actors/karpenter/pass.h"
#include "actors/scale_up/plan.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"

// What becomes of a node that is planned or on its way.
namespace ksched::karpenter {

// The NodeClaim that Karpenter would write, without its name and pods.
scale_up::NewNode claimFor(const Planned& planned);

// Adds a ready node of the cheapest type, with its DaemonSet pods.
void launch(const Cluster& cluster, const Inventory& inventory, const Planned& planned, Symbol name, Edits& out);

// Why a node that has not initialized is not going to, as a clause; empty while it may yet.
std::string whyStuck(const Cluster& cluster, const Host& host);

// Makes it a ready node.
void initialize(const Cluster& cluster, const Inventory& inventory, const Host& host, Edits& out);

}  // namespace ksched::karpenter
