#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "outcome/pod_outcome.h"

namespace ksched::outcome {

// What one copy is: a pod, a gang, or all the replicas of several workloads.
enum class CopyUnit : std::uint8_t { Pod, Gang, Set };
constexpr std::array<std::string_view, 3> namesOf(CopyUnit) { return {"pod", "gang", "set"}; }

// How many more copies of something fit.
struct Capacity {
  std::string subject;  // "Deployment shop/web"
  CopyUnit unit = CopyUnit::Pod;
  std::int64_t podsPerCopy = 1;
  std::int64_t copies = 0;
  std::vector<std::pair<Symbol, std::int64_t>> podsByNode;
  bool partial = false;

  bool limitReached = false;  // otherwise `next` says what stops the next copy
  PodOutcome next;            // its first pod that fails
  std::int64_t placedOfNext = 0;
};

}  // namespace ksched::outcome
