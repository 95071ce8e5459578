#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "cluster/cached_selector.h"
#include "cluster/cluster.h"
#include "cluster/device_pool.h"
#include "cluster/slice_directory.h"

namespace ksched {

// The pools that reach a node, in the allocator's order. Nodes that see the same slices share one.
struct NodePools {
  std::vector<const DevicePool*> pools;
  bool reachVariesByDevice = false;
};

// That order.
bool isTriedBefore(const DevicePool* a, const DevicePool* b);

// The pools that some slices make up. It has all the slices of each.
class PoolShelf {
 public:
  PoolShelf(const Cluster& cluster, SliceDirectory slices, SelectorCache& selectors);

  const SliceDirectory& slices() const { return slices_; }
  bool hasRules() const { return !rules_.empty(); }
  // After the node has changed.
  void forget(NodeId node);
  const NodePools& poolsOn(NodeId node);

 private:
  SliceIndexes ubiquitousSlices(std::uint32_t member) const;
  NodePools gather(const SliceIndexes& reaching);
  const DevicePool* poolFrom(const SliceIndexes& visible);
  std::unique_ptr<DevicePool> buildPool(const SliceIndexes& visible);
  void applyRule(const api::DeviceTaintRule& rule, DevicePool& pool);

  const Cluster& cluster_;
  const release::Release& release_;
  SliceDirectory slices_;
  SelectorCache& selectors_;
  std::vector<const api::DeviceTaintRule*> rules_;
  SliceIndexes flawedEverywhere_;
  std::map<SliceIndexes, std::unique_ptr<DevicePool>> pools_;
  std::map<SliceIndexes, NodePools> views_;
  std::vector<const NodePools*> byNode_;
};

}  // namespace ksched
