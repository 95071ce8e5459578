#include "cluster/device_usage.h"

#include <algorithm>

#include "release/behaviour.h"

namespace ksched {
namespace {

void countClaim(std::vector<const api::ResourceClaim*>& claims, const api::ResourceClaim& claim, int sign) {
  if (sign > 0) {
    claims.push_back(&claim);
  } else {
    claims.erase(std::find(claims.begin(), claims.end(), &claim));
  }
}

}  // namespace

DeviceUsage::DeviceUsage(const Cluster& cluster)
    : devicesAreShared_(cluster.release().has(release::Behaviour::ConsumableCapacity)) {
  for (const api::ResourceClaim* claim : cluster.all<api::ResourceClaim>()) count(*claim, 1);
}

void DeviceUsage::update(const Delta& change) {
  if (const auto* before = api::as<api::ResourceClaim>(change.before)) count(*before, -1);
  if (const auto* after = api::as<api::ResourceClaim>(change.after)) count(*after, 1);
}

void DeviceUsage::count(const api::ResourceClaim& claim, int sign) {
  const api::OwnerReference* owner = claim.metadata.controller();
  if (owner != nullptr && claim.isForExtendedResources()) {
    countClaim(extendedClaims_[{claim.metadata.ns, owner->name}], claim, sign);
  }
  if (!claim.status.allocation) return;
  for (const api::AllocatedDevice& result : claim.status.allocation->results) {
    if (result.adminAccess) continue;
    DeviceUse& use = uses_[result.id];
    countClaim(use.claims, claim, sign);
    if (devicesAreShared_ && !result.shareID.empty()) {
      for (const auto& [name, amount] : result.consumedCapacity) use.consumed[name] += amount * sign;
    } else {
      use.exclusive += sign;
    }
    if (use.claims.empty()) use = {};
  }
}

const api::ResourceClaim* DeviceUsage::extendedResourceClaimOf(const api::Pod& pod) const {
  const auto found = extendedClaims_.find(pod.key());
  if (found == extendedClaims_.end()) return nullptr;
  for (const api::ResourceClaim* claim : found->second) {
    if (claim->isControlledBy(pod)) return claim;
  }
  return nullptr;
}

}  // namespace ksched
