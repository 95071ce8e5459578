#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cluster/device_catalog.h"
#include "plugins/dra/pod_claims.h"

namespace ksched::plugins::dra {

// One way to meet a request: its `exactly`, or one of its alternatives.
struct Option {
  const api::ResourceClaim* claim;
  std::size_t claimIndex;
  const api::DeviceRequest* request;
  const api::DeviceDemand* demand;
  Symbol name;                // "R" or "R/S"
  std::size_t number;         // counts through the plan
  CachedSelectors selectors;  // the class's, then the request's own
  std::size_t classSelectors;
  std::vector<const api::DeviceConstraint*> constraints;  // those that cover it

  bool wantsAll() const { return demand->allocationMode == api::AllocationMode::All; }
  // Its place among the alternatives.
  std::size_t rank() const { return static_cast<std::size_t>(demand - demandsOf(*request).data()); }
  // The place of one of `selectors` among the request's own; unset if it is the class's.
  std::optional<std::size_t> ownSelector(std::size_t index) const {
    return index < classSelectors ? std::nullopt : std::optional(index - classSelectors);
  }
  // The index of the first selector that does not say yes to the device, or their number.
  std::size_t firstRefusal(const PoolDevice& device) const {
    std::size_t index = 0;
    while (index < selectors.size() && selectors[index]->test(device) == cel::Answer::Kind::Yes) ++index;
    return index;
  }
  // As the allocator's errors begin: "claim NS/C, request R".
  std::string subject() const;
};

using Request = std::vector<Option>;

// The unallocated claims of a pod, ready for the search. Their classes must exist.
struct Plan {
  Claims claims;
  std::vector<Request> requests;  // of all the claims, in order
  std::size_t optionCount = 0;

  Plan(const Cluster& cluster, Claims unallocated);
};

}  // namespace ksched::plugins::dra
