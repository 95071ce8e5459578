#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "cel/selector.h"
#include "cluster/cluster.h"
#include "cluster/device_pool.h"

namespace ksched {

// A compiled selector that evaluates each device once.
class CachedSelector {
 public:
  explicit CachedSelector(Symbol expression) : expression_(expression), selector_(expression.text()) {}

  Symbol expression() const { return expression_; }
  cel::Answer::Kind test(const PoolDevice& device) const;
  cel::Answer answer(const PoolDevice& device) const { return selector_.evaluate(device.id.driver, *device.spec); }

 private:
  Symbol expression_;
  cel::Selector selector_;
  mutable std::vector<std::uint8_t> kinds_;  // by device number; one more than the Kind, or 0 if not yet known
};

using CachedSelectors = std::vector<std::shared_ptr<const CachedSelector>>;

// The pools that reach a node, in the allocator's order. Nodes that see the same slices share one.
struct NodePools {
  std::vector<const DevicePool*> pools;
  bool reachVariesByDevice = false;
};

// What the ResourceSlices and DeviceTaintRules publish.
class DeviceCatalog final : public Index {
 public:
  explicit DeviceCatalog(const Cluster& cluster);
  ~DeviceCatalog() override;
  void update(const Change& change) override;

  const NodePools& poolsOn(NodeId node) const;
  // They hold for the devices of this catalog, until the next Edit.
  CachedSelectors compile(const std::vector<api::DeviceSelector>& selectors) const;

 private:
  class Contents;
  Contents& contents() const;

  const Cluster& cluster_;
  mutable std::unique_ptr<Contents> contents_;  // null when stale
};

}  // namespace ksched
