#include "plugins/dra/device_filter.h"

#include <algorithm>

#include "plugins/dra/dead_ends.h"

namespace ksched::plugins::dra {
namespace {

constexpr std::string_view kClaimNotAvailable = "resourceclaim not available on the node";

}  // namespace

DeviceFilter::DeviceFilter(const Cycle& cycle, Claims claims, ExtendedResources extended)
    : cycle_(cycle), claims_(std::move(claims)), extended_(std::move(extended)), allocator_(cycle) {}

Verdict DeviceFilter::check(NodeId node, const Occupancy& /*occupancy*/) const {
  constexpr Code kRejected = Code::UnschedulableAndUnresolvable;
  if (extended_.leftover() != nullptr) return verdict(kRejected, "cannot schedule extended resource claim");
  if (!extended_.lackingOn(node).empty()) return verdict(kRejected, "cannot fit resource");
  const Allocation& allocation = allocationOn(node);
  if (allocation.code != Code::Success) return verdict(allocation.code, allocation.reason);
  const bool available =
      std::all_of(claims_.begin(), claims_.end(), [&](const auto* claim) { return isAvailable(*claim, node); });
  return available ? Verdict() : verdict(kRejected, kClaimNotAvailable);
}

const Allocation& DeviceFilter::allocationOn(NodeId node) const {
  static const Allocation kNothingNeeded;
  static const Allocation kDeadEnd{
      .code = Code::UnschedulableAndUnresolvable, .reason = std::string(kClaimsDoNotFit), .exhausted = true};
  Variant& variant = variantOn(node);
  if (variant.plan.claims.empty()) return kNothingNeeded;
  if (variant.deadEnds->contains(node)) return kDeadEnd;
  const NodePools& pools = cycle_.cluster.index<DeviceCatalog>().poolsOn(node);
  const auto [entry, isNew] = variant.allocations.try_emplace({&pools, pools.reachVariesByDevice ? node : NodeId()});
  if (isNew) entry->second = allocator_.allocate(variant.plan, node);
  // A dead end would not repeat a warning.
  if (entry->second.lasting && cycle_.warnings.empty()) variant.deadEnds->insert(node);
  return entry->second;
}

bool DeviceFilter::isAvailable(const api::ResourceClaim& claim, NodeId node) const {
  if (!claim.status.allocation) return true;
  return isReachable(cycle_.cluster, claim, node) && bindingOf(claim, cycle_.release) != Binding::Failed;
}

bool DeviceFilter::blamesAllocatedClaim(Verdict verdict) const {
  return reasons_[verdict.detail] == kClaimNotAvailable;
}

DeviceFilter::Variant& DeviceFilter::variantOn(NodeId node) const {
  std::vector<Symbol> resources = extended_.fromDevicesOn(node);
  for (Variant& known : variants_) {
    if (known.resources == resources) return known;
  }
  Claims unallocated = claims_;
  std::erase_if(unallocated, [](const auto* claim) { return claim->status.allocation.has_value(); });
  std::shared_ptr<const api::ResourceClaim> extendedClaim = resources.empty() ? nullptr : extended_.claimFor(resources);
  if (extendedClaim) unallocated.push_back(extendedClaim.get());
  variants_.push_back({std::move(resources), std::move(extendedClaim), Plan(cycle_.cluster, std::move(unallocated))});
  variants_.back().deadEnds = cycle_.cluster.index<DeadEnds>().of(variants_.back().plan);
  return variants_.back();
}

Verdict DeviceFilter::verdict(Code code, std::string_view reason) const {
  auto known = reasonIndexes_.find(reason);
  if (known == reasonIndexes_.end()) {
    known = reasonIndexes_.emplace(reason, reasons_.size()).first;
    reasons_.emplace_back(reason);
  }
  return {code, known->second};
}

}  // namespace ksched::plugins::dra
