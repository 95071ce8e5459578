#include "cluster/topology.h"

#include <algorithm>

namespace ksched {

DomainId Topology::domainWithValue(Symbol value) const {
  const auto entry = domains_.find(value);
  return entry != domains_.end() ? entry->second : DomainId();
}

std::size_t Topology::countDomains(const NodeSet& nodes) const {
  if (sharedDomains_ == 0) return nodes.size();
  return static_cast<std::size_t>(std::count_if(nodesIn_.begin(), nodesIn_.end(), [&nodes](const auto& members) {
    return std::any_of(members.begin(), members.end(), [&nodes](NodeId node) { return nodes.contains(node); });
  }));
}

bool Topology::place(NodeId node, const Symbol* value) {
  DomainId domain;
  if (value != nullptr) {
    const auto [entry, added] = domains_.try_emplace(*value, values_.size());
    if (added) {
      values_.push_back(*value);
      nodesIn_.emplace_back();
    }
    domain = entry->second;
  }
  const DomainId previous = domainOf(node);
  if (domain == previous) return false;
  if (previous) {
    std::erase(nodesIn_[previous.index()], node);
    if (nodesIn(previous).size() == 1) --sharedDomains_;
  }
  if (domain) {
    nodesIn_[domain.index()].push_back(node);
    if (nodesIn(domain).size() == 2) ++sharedDomains_;
  }
  if (node.index() >= domainOf_.size()) domainOf_.resize(node.index() + 1);
  domainOf_[node.index()] = domain;
  labelled_.set(node, static_cast<bool>(domain));
  return true;
}

}  // namespace ksched
