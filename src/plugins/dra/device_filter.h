#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "plugins/dra/allocator.h"
#include "plugins/dra/extended_resources.h"

namespace ksched::plugins::dra {

// The cycle state of DynamicResources. Pods on a node play no part, so each node is searched at most once.
class DeviceFilter final : public FilterOf<DeviceFilter> {
 public:
  DeviceFilter(const Cycle& cycle, Claims claims, ExtendedResources extended);

  Verdict check(NodeId node, const Occupancy& occupancy) const override;
  std::vector<std::string> reasons(Verdict verdict) const override { return {reasons_[verdict.detail]}; }
  void explain(NodeId node, const Occupancy& occupancy, Evidence& out) const override;

  const Claims& claims() const { return claims_; }
  const ExtendedResources& extended() const { return extended_; }
  // The pod's unallocated claims, then the one for extended resources if the node needs it.
  const Plan& planOn(NodeId node) const { return variantOn(node).plan; }
  const Allocation& allocationOn(NodeId node) const;
  // Whether an allocated claim can be used from the node.
  bool isAvailable(const api::ResourceClaim& claim, NodeId node) const;
  // Whether the search succeeded, and only an allocated claim stood in the way.
  bool blamesAllocatedClaim(Verdict verdict) const;

 private:
  // For the nodes that take the same extended resources from devices.
  struct Variant {
    std::vector<Symbol> resources;
    std::shared_ptr<const api::ResourceClaim> extendedClaim;
    Plan plan;
    std::shared_ptr<NodeSet> deadEnds;
    // Nodes with the same pools have the same answer.
    std::map<std::pair<const NodePools*, NodeId>, Allocation> allocations;
  };

  Variant& variantOn(NodeId node) const;
  Verdict verdict(Code code, std::string_view reason) const;

  const Cycle& cycle_;
  Claims claims_;
  ExtendedResources extended_;
  mutable Allocator allocator_;
  mutable std::deque<Variant> variants_;
  mutable std::vector<std::string> reasons_;
  mutable std::map<std::string, std::size_t, std::less<>> reasonIndexes_;
};

}  // namespace ksched::plugins::dra
