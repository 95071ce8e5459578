#pragma once

#include <cstdint>
#include <unordered_map>

#include "api/devices.h"
#include "cluster/cluster.h"

namespace ksched {

// The extended resources, such as nvidia.com/gpu, that DeviceClasses stand for.
class DeviceResources final : public Index {
 public:
  struct Totals {
    std::int64_t devices = 0;
    std::int64_t allocated = 0;
  };

  explicit DeviceResources(const Cluster& cluster);
  void update(const Delta& change) override;

  bool empty() const { return classes_.empty(); }
  // Null if no class stands for the resource.
  const api::DeviceClass* classOf(Symbol resource) const;
  // Whether a node with this allocatable leaves the resource to DynamicResources.
  bool provide(Symbol resource, const Resources& allocatable) const;
  // In the feature's first release, a pod that asks for no extended resource is not checked for those other scalar
  // resources, such as huge pages, that a node does not list.
  bool excuseAbsentResources(const Resources& requests) const;
  // What the resource scores count in place of allocatable and requested; zeros where they count no devices.
  Totals scoredTotals(Symbol resource, NodeId node) const;

 private:
  void rebuild();

  const Cluster& cluster_;
  std::unordered_map<Symbol, const api::DeviceClass*> classes_;
};

}  // namespace ksched
