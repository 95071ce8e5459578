#pragma once

#include <memory>
#include <vector>

#include "api/resource_claim.h"
#include "cluster/device_resources.h"
#include "framework/cycle.h"

namespace ksched::plugins::dra {

// A pod's requests for extended resources. Where a node has none of one and a DeviceClass stands for it, the scheduler
// makes a claim on the pod's behalf.
class ExtendedResources {
 public:
  explicit ExtendedResources(const Cycle& cycle);

  // Whether a class stands for any of them. If not, nothing else here applies.
  bool needed() const { return !wanted_.empty(); }
  // A claim left over from an earlier cycle, which blocks the pod until PostFilter deletes it.
  const api::ResourceClaim* leftover() const { return leftover_; }

  // One that neither the node nor a class provides.
  Symbol lackingOn(NodeId node) const;
  std::vector<Symbol> fromDevicesOn(NodeId node) const;
  std::shared_ptr<api::ResourceClaim> claimFor(const std::vector<Symbol>& resources) const;

 private:
  void addRequests(Symbol resource, std::vector<api::DeviceRequest>& requests) const;

  const Cycle& cycle_;
  const DeviceResources& classes_;
  std::vector<Symbol> wanted_;
  const api::ResourceClaim* leftover_ = nullptr;
};

}  // namespace ksched::plugins::dra
