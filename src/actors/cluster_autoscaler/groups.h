#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster_autoscaler/flags.h"
#include "api/node_groups.h"
#include "api/object.h"
#include "base/symbol.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"

// Finding the node groups, and their members.
namespace ksched::cluster_autoscaler {

// A node's group, where its names do not show that: a simulated scale-up has added it, or it is anonymized.
inline const Symbol kGroupAnnotation{"kschedctl/node-group"};

struct Group {
  api::NodeGroup stated;
  std::vector<NodeId> members;  // by name
  std::string backoff;          // what the status says of it
  bool sizesAreKnown = true;
  const api::Object* machines = nullptr;  // the MachineDeployment or MachineSet that states them

  Symbol name() const { return stated.metadata.name; }
};

// By name. A NodeGroup document outranks the status ConfigMap, which outranks flags and annotations.
// With none of these, nodes are grouped by their providers' labels.
std::vector<Group> groupsOf(const Cluster& cluster, const Flags& flags, Warnings& warnings);

// The text under `key` of its ConfigMap of that name, in any namespace; null if there is none.
const Symbol* configText(const Cluster& cluster, std::string_view name, std::string_view key);

}  // namespace ksched::cluster_autoscaler
