#include "cluster/resource_columns.h"

#include "api/well_known.h"
#include "cluster/occupancy.h"

namespace ksched {

void ResourceColumns::update(const Delta& change) {
  for (const NodeId node : {change.node, change.vacated, change.pod ? cluster_.nodeOf(change.pod) : NodeId()}) {
    if (!node) continue;
    for (Column& column : columns_) refresh(column, node);
  }
}

void ResourceColumns::refresh(Column& column, NodeId node) const {
  const Occupancy& occupancy = cluster_.occupancy(node);
  const Symbol resource = column.resource;
  const bool withDefaults = column.requests == Requests::WithDefaults;
  column.byNode.resize(cluster_.nodeSlots());
  column.byNode[node.index()] = {cluster_.allocatable(node).get(resource),
                                 withDefaults && resource == api::kCpu      ? occupancy.scoredCpu
                                 : withDefaults && resource == api::kMemory ? occupancy.scoredMemory
                                                                            : occupancy.requested.get(resource)};
}

std::span<const ResourceUsage> ResourceColumns::of(Symbol resource, Requests requests) const {
  for (const Column& column : columns_) {
    if (column.resource == resource && column.requests == requests) return column.byNode;
  }
  Column& column = columns_.emplace_back(Column{resource, requests});
  for (std::size_t slot = 0; slot < cluster_.nodeSlots(); ++slot) refresh(column, NodeId(slot));
  return column.byNode;
}

}  // namespace ksched
