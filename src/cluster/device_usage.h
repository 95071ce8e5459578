#pragma once

#include <unordered_map>
#include <vector>

#include "api/resource_claim.h"
#include "cluster/cluster.h"
#include "cluster/device_pool.h"

namespace ksched {

// What the claims' allocations take of one device. Admin access takes nothing.
struct DeviceUse {
  std::vector<const api::ResourceClaim*> claims;  // once for each allocation, in no defined order
  int exclusive = 0;                              // how many of them have the device to themselves
  api::SymbolMap<api::Quantity> consumed;         // by the others
};

class DeviceUsage final : public Index {
 public:
  explicit DeviceUsage(const Cluster& cluster);
  void update(const Delta& change) override;

  // Null if the device is free.
  const DeviceUse* useOf(const PoolDevice& device) const {
    if (device.use == nullptr) device.use = &uses_[device.id];
    return device.use->claims.empty() ? nullptr : device.use;
  }
  // The claim that an earlier cycle made for the pod's extended resources, if any.
  const api::ResourceClaim* extendedResourceClaimOf(const api::Pod& pod) const;

 private:
  void count(const api::ResourceClaim& claim, int sign);

  bool devicesAreShared_;
  mutable std::unordered_map<api::DeviceId, DeviceUse> uses_;  // devices point at the entries, so none is erased
  std::unordered_map<api::NamespacedName, std::vector<const api::ResourceClaim*>> extendedClaims_;  // by owner
};

}  // namespace ksched
