#pragma once

#include <vector>

#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/resources.h"

namespace ksched::analysis {

// Requested against free, of one node or of those of one pool and zone.
struct NodeRoom {
  Symbol pool;
  Symbol zone;
  Symbol node;  // if it is of one
  std::size_t open = 0;
  std::size_t closed = 0;  // cordoned, or not ready; they count in nothing else
  Resources allocatable;
  Resources requested;
  // What is free on the node that has the most of the scarcer of cpu and memory, or the most devices.
  Resources largest;
};

// In the order of pool, zone and name.
std::vector<NodeRoom> roomByNode(const Cluster& cluster);
std::vector<NodeRoom> roomByPool(const std::vector<NodeRoom>& nodes);

}  // namespace ksched::analysis
