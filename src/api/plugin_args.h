#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "api/affinity.h"
#include "api/well_known.h"
#include "base/time.h"

// Each plugin's arguments, with the real defaults filled in.
namespace ksched::api {

struct WeightedResource {
  Symbol name;
  std::int64_t weight = 1;
};

struct ShapePoint {
  std::int32_t utilization = 0;
  std::int32_t score = 0;  // 0 to 10
};

enum class ScoringStrategy : std::uint8_t { LeastAllocated, MostAllocated, RequestedToCapacityRatio };
constexpr std::array<std::string_view, 3> namesOf(ScoringStrategy) {
  return {"LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"};
}

struct NodeResourcesFitArgs {
  std::vector<Symbol> ignoredResources;
  std::vector<Symbol> ignoredResourceGroups;
  ScoringStrategy strategy = ScoringStrategy::LeastAllocated;
  std::vector<WeightedResource> resources{{kCpu}, {kMemory}};
  std::vector<ShapePoint> shape;
};

struct BalancedAllocationArgs {
  std::vector<WeightedResource> resources{{kCpu}, {kMemory}};
};

struct NodeAffinityArgs {
  NodeAffinity addedAffinity;
};

struct PodTopologySpreadArgs {
  bool systemDefaults = true;  // defaultingType System
  std::vector<TopologySpreadConstraint> defaultConstraints;
};

struct InterPodAffinityArgs {
  std::int32_t hardPodAffinityWeight = 1;
  bool ignorePreferredTermsOfExistingPods = false;
};

struct DefaultPreemptionArgs {
  std::int32_t minCandidateNodesPercentage = 10;
  std::int32_t minCandidateNodesAbsolute = 100;
};

struct VolumeBindingArgs {
  std::vector<ShapePoint> shape;  // empty: the release's default
};

// Two real plugins share the name. Which fields are set tells them apart.
struct CoschedulingArgs {
  std::optional<std::int64_t> permitWaitingTimeSeconds;
  std::optional<std::int64_t> podGroupBackoffSeconds;
  std::optional<std::int64_t> podGroupRejectPercentage;

  std::optional<Duration> defaultTimeout;
  std::optional<Symbol> defaultMatchPolicy;
  std::optional<std::int64_t> controllerWorkers;
  std::optional<bool> skipCheckScheduleCycle;
  std::optional<bool> enablePreemption;
  std::optional<bool> awareNetworkTopology;
};

struct PluginArgs {
  NodeResourcesFitArgs nodeResourcesFit;
  BalancedAllocationArgs balancedAllocation;
  NodeAffinityArgs nodeAffinity;
  PodTopologySpreadArgs podTopologySpread;
  InterPodAffinityArgs interPodAffinity;
  DefaultPreemptionArgs defaultPreemption;
  VolumeBindingArgs volumeBinding;
  CoschedulingArgs coscheduling;
};

// The score, from 0 to 100, on the broken line through the points. There is at least one.
inline std::int64_t scoreAt(const std::vector<ShapePoint>& shape, std::int64_t utilization) {
  const auto scoreOf = [](const ShapePoint& point) { return std::int64_t{10} * point.score; };
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (utilization > shape[i].utilization) continue;
    if (i == 0) return scoreOf(shape[0]);
    const ShapePoint& from = shape[i - 1];
    const std::int64_t rise = scoreOf(shape[i]) - scoreOf(from);
    return scoreOf(from) + rise * (utilization - from.utilization) / (shape[i].utilization - from.utilization);
  }
  return scoreOf(shape.back());
}

}  // namespace ksched::api
