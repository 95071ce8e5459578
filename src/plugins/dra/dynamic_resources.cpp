#include "plugins/dra/dynamic_resources.h"

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"
#include "plugins/dra/device_filter.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

using dra::DeviceFilter;

// The real error of every step that looks for the state of a PreFilter which never ran.
constexpr std::string_view kNoDeviceState = "not found";
constexpr std::size_t kMostClaimConsumers = 256;
constexpr std::int64_t kMostAlternatives = 8;

bool allocatesDevices(const release::Release& release) { return release.has(release::Behaviour::DevicesAllocated); }

bool asksForCapacity(const api::ResourceClaim& claim) {
  for (const api::DeviceRequest& request : claim.spec.devices->requests) {
    for (const api::DeviceDemand& demand : dra::demandsOf(request)) {
      if (!demand.capacity.empty() && !claim.status.allocation) return true;
    }
  }
  return false;
}

void warnAboutClaims(const Cycle& cycle, const dra::Claims& claims) {
  if (cycle.release.has(release::Behaviour::DeviceApiIsPrerelease)) {
    cycle.warn("NotModelled",
               "Dynamic Resource Allocation before Kubernetes 1.34 is not modelled; ResourceClaims are "
               "allocated by the rules of 1.34");
  }
  for (const api::ResourceClaim* claim : claims) {
    if (!cycle.release.has(release::Behaviour::ConsumableCapacity) && asksForCapacity(*claim)) {
      cycle.warn("NotModelled", concat(describe(*claim),
                                       " asks for capacity, which is ignored because "
                                       "DRAConsumableCapacity is off; the real allocator may call that an error"));
    }
    if (claim->status.reservedFor.size() >= kMostClaimConsumers) {
      cycle.warn("NotModelled", concat(describe(*claim), " is reserved for ", kMostClaimConsumers,
                                       " pods, the most that the API server allows; one more fails to bind"));
    }
    if (claim->status.allocation && claim->status.allocation->allocationTimestamp &&
        dra::bindingOf(*claim, cycle.release) == dra::Binding::Waiting) {
      cycle.warn("NotModelled",
                 concat(describe(*claim), " waits for its devices to attach; it is assumed not to have timed out"));
    }
  }
}

// An allocated claim that kept the pod off some node, and that no other pod has reserved.
const api::ResourceClaim* claimToDeallocate(const Cycle& cycle, const DeviceFilter& filter, const Failure& failure) {
  for (const api::ResourceClaim* claim : filter.claims()) {
    const std::vector<api::ClaimConsumer>& consumers = claim->status.reservedFor;
    const auto isSelf = [&](const api::ClaimConsumer& consumer) { return dra::isPod(consumer, cycle.pod); };
    if (!claim->status.allocation || !std::all_of(consumers.begin(), consumers.end(), isSelf)) continue;
    for (const Rejection& rejection : failure.rejections) {
      if (cycle.filters[rejection.filter].filter.get() == &filter && filter.blamesAllocatedClaim(rejection.verdict) &&
          !filter.isAvailable(*claim, rejection.node)) {
        return claim;
      }
    }
  }
  return nullptr;
}

// Each request with alternatives scores by the one that it got: 8 for the first, down to 1.
std::int64_t scoreOfPicks(const dra::Allocation& allocation) {
  std::int64_t score = 0;
  const dra::Option* previous = nullptr;
  for (const dra::Pick& pick : allocation.picks) {
    if (pick.option != previous && !pick.option->request->exactly) {
      score += kMostAlternatives - static_cast<std::int64_t>(pick.option->rank());
    }
    previous = pick.option;
  }
  return score;
}

std::int64_t scoreOfAllocatedClaim(const api::ResourceClaim& claim) {
  const std::vector<api::AllocatedDevice>& results = claim.status.allocation->results;
  std::int64_t score = 0;
  for (const api::DeviceRequest& request : claim.spec.devices->requests) {
    for (std::size_t rank = 0; rank < request.firstAvailable.size(); ++rank) {
      const std::string name = dra::demandName(request, request.firstAvailable[rank]);
      if (std::any_of(results.begin(), results.end(), [&](const auto& result) { return result.request == name; })) {
        score += kMostAlternatives - static_cast<std::int64_t>(rank);
      }
    }
  }
  return score;
}

std::shared_ptr<api::ResourceClaim> reservedCopy(const api::ResourceClaim& claim, const api::Pod& pod) {
  auto copy = std::make_shared<api::ResourceClaim>(claim);
  addOnce(copy->status.reservedFor, {Symbol("pods"), pod.metadata.name, pod.metadata.uid});
  return copy;
}

}  // namespace

bool DynamicResources::lacksState(const Cycle& cycle) const {
  return allocatesDevices(cycle.release) && !contains(cycle.preFiltered, this);
}

Status DynamicResources::preEnqueue(const Context& context, PodId pod, Effects& /*effects*/) const {
  if (!allocatesDevices(context.cluster.release())) return {};
  dra::PodClaims found(context.cluster, context.cluster.pod(pod));
  return found.problem.empty() ? Status() : Status(Code::UnschedulableAndUnresolvable, std::move(found.problem));
}

Prepared DynamicResources::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  if (!allocatesDevices(cycle.release)) return {};
  dra::PodClaims found(cycle.cluster, cycle.pod);
  if (!found.problem.empty()) return Status(Code::UnschedulableAndUnresolvable, std::move(found.problem));
  dra::ExtendedResources extended(cycle);
  if (found.claims.empty() && !extended.needed()) return {};
  warnAboutClaims(cycle, found.claims);
  if (Status refusal = dra::checkClaims(cycle.cluster, cycle.pod, found.claims); !refusal.ok()) return refusal;
  return std::make_unique<DeviceFilter>(cycle, std::move(found.claims), std::move(extended));
}

Prepared DynamicResources::filterWithoutPreFilter(const Cycle& cycle, Effects& /*effects*/) const {
  if (!allocatesDevices(cycle.release)) return {};
  return failingFilter(std::string(kNoDeviceState));
}

PostFilterResult DynamicResources::postFilter(Cycle& cycle, const Failure& failure, Effects& effects) const {
  const auto idle = [&](const char* text) {
    if (cycle.release.has(release::Behaviour::IdleDevicePostFilterIsSilent)) return PostFilterResult();
    return PostFilterResult{{Code::Unschedulable, text}};
  };
  if (!allocatesDevices(cycle.release)) return idle("plugin disabled");
  if (lacksState(cycle)) return {{Code::Error, std::string(kNoDeviceState)}};
  const auto* filter = cycle.filter<DeviceFilter>();
  if (filter == nullptr) return idle("no new claims to deallocate");
  if (const api::ResourceClaim* claim = claimToDeallocate(cycle, *filter, failure)) {
    effects.edits.emplace_back(edited(*claim, [](api::ResourceClaim& copy) {
      copy.status = {};
      copy.allocatedBy = {};
    }));
    return {{Code::Unschedulable, "deallocation of ResourceClaim completed"}};
  }
  if (const api::ResourceClaim* leftover = filter->extended().leftover()) {
    effects.edits.emplace_back(removed(*leftover));
    return {{Code::Unschedulable, "deletion of ResourceClaim completed"}};
  }
  return idle("still not schedulable");
}

Scored DynamicResources::score(const Cycle& cycle, std::span<const NodeId> nodes,
                               std::span<std::int64_t> scores) const {
  if (lacksState(cycle)) return {.error = std::string(kNoDeviceState)};
  const auto* filter = cycle.filter<DeviceFilter>();
  if (filter == nullptr || !cycle.profile.runs(Point::Filter, *this)) return {};

  std::size_t unallocated = filter->extended().needed() ? 1 : 0;
  std::optional<std::int64_t> settled;  // the part of claims that are allocated already
  for (const api::ResourceClaim* claim : filter->claims()) {
    if (claim->status.allocation) {
      settled = settled.value_or(0) + scoreOfAllocatedClaim(*claim);
    } else {
      ++unallocated;
    }
  }
  if (unallocated == 0) return {};
  if (settled && !cycle.release.has(release::Behaviour::AllocatedClaimsScore)) {
    return {.error = concat("number of allocations ", unallocated, " is smaller than number of claims")};
  }

  std::int64_t best = 1;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    scores[i] = settled.value_or(0) + scoreOfPicks(filter->allocationOn(nodes[i]));
    best = std::max(best, scores[i]);
  }
  for (std::int64_t& score : scores) score = kMaxNodeScore * score / best;
  return {};
}

// Also does the work of PreBind, which writes the allocations and reserves the claims for the pod.
Status DynamicResources::reserve(const Cycle& cycle, NodeId node, Edits& edits) const {
  if (lacksState(cycle)) return {Code::Error, std::string(kNoDeviceState)};
  const auto* filter = cycle.filter<DeviceFilter>();
  if (filter == nullptr) return {};
  const dra::Claims& fresh = filter->planOn(node).claims;
  if (!fresh.empty() && !cycle.profile.runs(Point::Filter, *this))
    return {Code::Error, "claim allocation not found for node"};

  for (const api::ResourceClaim* claim : filter->claims()) {
    if (claim->status.allocation) edits.emplace_back(Put{reservedCopy(*claim, cycle.pod)});
  }
  for (std::size_t index = 0; index < fresh.size(); ++index) {
    const std::shared_ptr<api::ResourceClaim> claim = reservedCopy(*fresh[index], cycle.pod);
    claim->status.allocation = dra::allocationResult(filter->allocationOn(node), index, cycle.cluster.nodeName(node));
    claim->allocatedBy = cycle.pod.metadata.name;
    if (claim->metadata.name == dra::kExtendedClaimName) {
      claim->metadata.name = Symbol(concat(cycle.pod.metadata.name, "-extended-resources"));
    }
    edits.emplace_back(Put{claim});
  }
  return {};
}

}  // namespace ksched::plugins
