#include "cluster/csi_nodes.h"

namespace ksched {

CsiNodes::CsiNodes(const Cluster& cluster) : cluster_(cluster) {
  cluster.allNodes().forEach([this](NodeId node) { refresh(node); });
}

void CsiNodes::update(const Delta& change) {
  const NodeId node = change.is<api::CsiNode>() ? cluster_.nodeId(change.object()->metadata.name) : change.node;
  if (node) refresh(node);
}

void CsiNodes::refresh(NodeId node) {
  byNode_.resize(cluster_.nodeSlots());
  const auto* csiNode = byNode_[node.index()] = cluster_.find<api::CsiNode>(cluster_.nodeName(node));
  for (const auto& scalar : cluster_.allocatable(node).scalars) {
    const std::string_view name = scalar.first.text();
    anyAllocatableLimit_ |=
        name.starts_with(kAllocatablePrefix) && name.substr(kAllocatablePrefix.size()).starts_with("csi-");
  }
  if (csiNode == nullptr) return;
  for (const api::CsiNodeDriver& driver : csiNode->drivers) {
    if (driver.count) limited_.insert(driver.name);
  }
}

}  // namespace ksched
