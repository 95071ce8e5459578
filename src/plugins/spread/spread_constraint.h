#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "api/plugin_args.h"
#include "cluster/pod_tallies.h"

namespace ksched::plugins {

// A topology spread constraint with defaults and matchLabelKeys resolved.
struct SpreadConstraint {
  Symbol topologyKey;
  std::int32_t maxSkew = 0;
  std::int32_t minDomains = 1;
  bool honoursAffinity = true;
  bool honoursTaints = false;
  PodQuery pods;
  std::optional<std::size_t> indexInPod;  // none for a default

  const std::optional<api::LabelSelector>& selector() const { return pods.terms[0].selector; }
  // Whether a pod of the same namespace with these labels matches the selector.
  bool matches(const api::Labels& labels) const { return api::matches(selector(), labels); }
};

// The pod's own constraints of that kind, or for a pod without any, the profile's defaults.
std::vector<SpreadConstraint> spreadConstraints(const Cluster& cluster, const api::Pod& pod,
                                                const api::PodTopologySpreadArgs& args, api::WhenUnsatisfiable kind);

// The nodes that have the topology key of every constraint.
NodeSet nodesWithKeys(const Cluster& cluster, const std::vector<SpreadConstraint>& constraints);

// Those of `nodes` whose pods count for the constraint, by its inclusion policies.
NodeSet includedNodes(const Cluster& cluster, const api::Pod& pod, const SpreadConstraint& constraint, NodeSet nodes);

// How many counted pods each node has.
std::shared_ptr<const NodeCounts> countedPods(const Cluster& cluster, const SpreadConstraint& constraint);

}  // namespace ksched::plugins
