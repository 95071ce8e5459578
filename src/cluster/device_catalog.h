#pragma once

#include <memory>
#include <vector>

#include "cluster/cluster.h"
#include "cluster/pool_shelf.h"

namespace ksched {

// What the ResourceSlices and DeviceTaintRules publish.
class DeviceCatalog final : public Index {
 public:
  explicit DeviceCatalog(const Cluster& cluster);
  ~DeviceCatalog() override;
  void update(const Delta& change) override;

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
