#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// Every feature gate that kube-scheduler accepts, those of other components included. Names are separated by spaces.
namespace ksched::release {

// Off and On are deprecated or generally available gates that can still be set.
enum class GateStage : std::uint8_t { Alpha, BetaOff, BetaOn, Off, On, LockedOff, LockedOn, Removed };

// The gates that enter a stage in release 1.`minor`.
struct GateChange {
  int minor = 0;
  GateStage stage = GateStage::Alpha;
  std::string_view names;
};

struct GateDependency {
  std::string_view gate;
  std::string_view needs;
};

// Oldest first.
const std::vector<GateChange>& gateChanges();
const std::vector<GateDependency>& gateDependencies();

}  // namespace ksched::release
