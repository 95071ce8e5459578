#pragma once

#include <cstddef>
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
