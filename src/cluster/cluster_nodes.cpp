#include <algorithm>

#include "api/well_known.h"
#include "cluster/cluster.h"

namespace ksched {
namespace {

// The older label wins where a node has both.
api::NamespacedName regionAndZone(const api::Labels& labels) {
  const auto pick = [&labels](Symbol older, Symbol newer) {
    return labels.get(labels.contains(older) ? older : newer);
  };
  return {pick(api::kBetaRegionLabel, api::kRegionLabel), pick(api::kBetaZoneLabel, api::kZoneLabel)};
}

}  // namespace

NodeId Cluster::nodeSlot(Symbol name) {
  const auto [entry, added] = nodeIds_.try_emplace(name, nodes_.size());
  if (added) {
    nodes_.emplace_back();
    nodeNames_.push_back(name);
    allocatable_.emplace_back();
    occupancies_.emplace_back();
  }
  return entry->second;
}

void Cluster::storeNode(Delta& change) {
  const NodeId id = change.node = nodeSlot(change.object()->metadata.name);
  NodeSlot& slot = nodes_[id.index()];
  slot.object = std::static_pointer_cast<const api::Node>(change.after);
  allocatable_[id.index()] = slot.object ? Resources(*slot.object->status.allocatable) : Resources();
  existingNodes_.set(id, slot.object != nullptr);
  cordonedNodes_.set(id, slot.object && slot.object->spec.unschedulable);
  if (!change.before) {
    slot.arrival = ++arrivals_;
    ++nodeCount_;
  }
  if (!change.after) --nodeCount_;
  if (!change.before || !change.after ||
      regionAndZone(change.before->labels()) != regionAndZone(change.after->labels())) {
    nodeOrder_.clear();
  }
}

NodeId Cluster::nodeId(Symbol name) const {
  const auto entry = nodeIds_.find(name);
  return entry != nodeIds_.end() && existingNodes_.contains(entry->second) ? entry->second : NodeId();
}

const std::vector<NodeId>& Cluster::nodeOrder() const {
  if (nodeOrder_.size() == nodeCount_) return nodeOrder_;
  std::vector<NodeId> arrived;
  existingNodes_.forEach([&arrived](NodeId id) { arrived.push_back(id); });
  std::sort(arrived.begin(), arrived.end(),
            [this](NodeId a, NodeId b) { return nodes_[a.index()].arrival < nodes_[b.index()].arrival; });

  std::vector<std::vector<NodeId>> zones;
  std::unordered_map<api::NamespacedName, std::size_t> zoneNumbers;
  for (const NodeId id : arrived) {
    const auto [entry, added] = zoneNumbers.try_emplace(regionAndZone(node(id).labels()), zones.size());
    if (added) zones.emplace_back();
    zones[entry->second].push_back(id);
  }
  for (std::size_t round = 0; !zones.empty(); ++round) {
    for (const std::vector<NodeId>& zone : zones) nodeOrder_.push_back(zone[round]);
    std::erase_if(zones, [round](const std::vector<NodeId>& zone) { return zone.size() == round + 1; });
  }
  return nodeOrder_;
}

}  // namespace ksched
