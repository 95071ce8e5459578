#pragma once

#include <unordered_map>
#include <vector>

#include "api/resource_claim.h"
#include "cluster/cluster.h"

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
  void update(const Change& change) override;

  // Null if the device is free.
  const DeviceUse* useOf(const api::DeviceId& device) const;
  // The claim that an earlier cycle made for the pod's extended resources, if any.
  const api::ResourceClaim* extendedResourceClaimOf(const api::Pod& pod) const;

 private:
  void count(const api::ResourceClaim& claim, int sign);

  bool devicesAreShared_;
  std::unordered_map<api::DeviceId, DeviceUse> uses_;
  std::unordered_map<api::NamespacedName, std::vector<const api::ResourceClaim*>> extendedClaims_;  // by owner
};

}  // namespace ksched
