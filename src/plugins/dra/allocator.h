#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "framework/cycle.h"
#include "plugins/dra/device_picker.h"

namespace ksched::plugins::dra {

constexpr std::string_view kClaimsDoNotFit = "cannot allocate all claims";

struct Allocation {
  Code code = Code::Success;
  std::string reason;
  bool exhausted = false;   // no choice of devices works
  bool lasting = false;     // nor will one once more devices are taken
  bool misled = false;      // a fault of the release's allocator may be why
  std::vector<Pick> picks;  // in the order of the plan's requests
  // Where a selector failed.
  const Option* failedOption = nullptr;
  const PoolDevice* failedDevice = nullptr;
};

// Finds devices on one node after another. A search is bounded, and so are the long searches of a cycle together.
class Allocator {
 public:
  explicit Allocator(const Cycle& cycle) : cycle_(cycle) {}

  // The first answer in the real allocator's order, or its rejection or error.
  Allocation allocate(const Plan& plan, NodeId node);

 private:
  const Cycle& cycle_;
  std::int64_t spareSteps_ = 20'000'000;
};

// What the status of the plan's claim would hold.
api::AllocationResult allocationResult(const Allocation& allocation, std::size_t claimIndex, Symbol nodeName);

}  // namespace ksched::plugins::dra
