#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "base/symbol.h"
#include "cluster/ids.h"

namespace ksched {

using DomainId = Id<struct DomainTag>;

// The nodes by their value of one label. A domain keeps its id when it loses its last node.
class Topology {
 public:
  explicit Topology(Symbol key) : key_(key) {}

  Symbol key() const { return key_; }
  // None if the node lacks the label.
  DomainId domainOf(NodeId node) const {
    return node.index() < domainOf_.size() ? domainOf_[node.index()] : DomainId();
  }
  DomainId domainWithValue(Symbol value) const;
  std::size_t domainSlots() const { return values_.size(); }
  Symbol value(DomainId domain) const { return values_[domain.index()]; }
  const std::vector<NodeId>& nodesIn(DomainId domain) const { return nodesIn_[domain.index()]; }
  const NodeSet& labelledNodes() const { return labelled_; }
  // How many domains have a node of `nodes`, all of which are labelled.
  std::size_t countDomains(const NodeSet& nodes) const;

  // `value` is null where the node lacks the label or is gone. Says whether anything changed.
  bool place(NodeId node, const Symbol* value);

 private:
  Symbol key_;
  std::vector<DomainId> domainOf_;
  std::vector<Symbol> values_;
  std::unordered_map<Symbol, DomainId> domains_;
  std::vector<std::vector<NodeId>> nodesIn_;
  NodeSet labelled_;
  std::size_t sharedDomains_ = 0;  // with more than one node
};

// A number for each domain of a topology.
class DomainCounts {
 public:
  explicit DomainCounts(const Topology& topology) : topology_(&topology), counts_(topology.domainSlots()) {}

  const Topology& topology() const { return *topology_; }
  std::int32_t in(DomainId domain) const { return counts_[domain.index()]; }
  // 0 for a node without the label.
  std::int32_t around(NodeId node) const {
    const DomainId domain = topology_->domainOf(node);
    return domain ? in(domain) : 0;
  }
  // Does nothing, and says so, for a node without the label.
  bool add(NodeId node, std::int32_t amount) {
    const DomainId domain = topology_->domainOf(node);
    if (domain) counts_[domain.index()] += amount;
    return static_cast<bool>(domain);
  }

 private:
  const Topology* topology_;
  std::vector<std::int32_t> counts_;
};

}  // namespace ksched
