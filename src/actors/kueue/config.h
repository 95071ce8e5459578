#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/warning.h"
#include "cluster/cluster.h"

namespace ksched::kueue {

// When a Workload may preempt one of another queue for the sake of fairness.
enum class FairRule : std::uint8_t { LessThanOrEqualToFinalShare, LessThanInitialShare };
constexpr std::array<std::string_view, 2> namesOf(FairRule) {
  return {"LessThanOrEqualToFinalShare", "LessThanInitialShare"};
}

struct Config {
  std::vector<FairRule> fairRules;  // none without fair sharing
};

// From Kueue's ConfigMap; its shipped one if the snapshot has none. It warns of all that the model leaves out.
Config configOf(const Cluster& cluster, Warnings& warnings);

}  // namespace ksched::kueue
