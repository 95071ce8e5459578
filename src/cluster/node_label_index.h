#pragma once

#include <cstddef>
#include <unordered_map>

#include "cluster/cluster.h"
#include "cluster/topology.h"

namespace ksched {

// Which nodes match a selector, and which domain each node is in.
class NodeLabelIndex final : public Index {
 public:
  explicit NodeLabelIndex(const Cluster& cluster) : cluster_(cluster) {}
  void update(const Delta& change) override;

  const Topology& topology(Symbol key) const;

  NodeSet nodesMatching(const api::NodeSelectorTerm& term) const;
  NodeSet nodesMatching(const api::NodeSelector& selector) const;
  NodeSet nodesMatching(const api::LabelSelector& selector) const;
  // By nodeSelector and the required node affinity.
  NodeSet nodesAllowedBy(const api::PodSpec& spec) const;

 private:
  struct RequirementHash {
    std::size_t operator()(const api::Requirement& requirement) const;
  };

  void keepMatching(NodeSet& nodes, const api::Requirement& requirement) const;
  void keepMatching(NodeSet& nodes, const api::Labels& labels) const;
  NodeSet evaluate(const api::Requirement& requirement) const;

  const Cluster& cluster_;
  mutable std::unordered_map<Symbol, Topology> topologies_;
  mutable std::unordered_map<api::Requirement, NodeSet, RequirementHash> matches_;
};

}  // namespace ksched
