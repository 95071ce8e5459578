#include "plugins/preemption/victim_index.h"

#include <algorithm>
#include <utility>

#include "api/gangs.h"
#include "cluster/ids.h"

namespace ksched::plugins {

void VictimIndex::update(const Delta& change) {
  // A group's unit spans nodes, and takes its priority from other objects.
  if (change.is<api::NativePodGroup>() || groupsAreVictims(cluster_)) sorted_.forgetAll();
  if (change.pod) sorted_.forgetNodesOf(change);
}

std::span<const VictimUnit> VictimIndex::below(NodeId node, std::int32_t priority) const {
  sorted_.makeRoom();
  const auto [units, isStale] = sorted_.at(node);
  if (isStale) {
    units = victimUnits(cluster_, cluster_.occupancy(node).pods, INT32_MAX);
    sortByImportance(cluster_, units);
  }
  const auto isSafe = [priority](const VictimUnit& unit) { return unit.priority >= priority; };
  return {std::partition_point(units.begin(), units.end(), isSafe), units.end()};
}

}  // namespace ksched::plugins
