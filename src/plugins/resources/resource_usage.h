#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "api/plugin_args.h"
#include "framework/cycle.h"

namespace ksched::plugins {

// The two resource plugins count requests differently. NodeResourcesFit gives a default to a container without a cpu or
// memory request, and never gets upstream's feature gates, so it sees neither pod-level requests nor a resize.
enum class Counting : std::uint8_t { AsFit, AsBalancedAllocation };

struct ResourceUsage {
  std::int64_t allocatable = 0;
  std::int64_t used = 0;  // without the pod
};

// One resource, as the two resource plugins score it.
struct ScoredResource {
  std::int64_t weight;
  std::int64_t request;
  std::vector<ResourceUsage> onNode;  // for each of the scored nodes
};

// Those of the configured resources that count for this pod.
std::vector<ScoredResource> scoredResources(const Cycle& cycle, const std::vector<api::WeightedResource>& configured,
                                            Counting counting, std::span<const NodeId> nodes);

}  // namespace ksched::plugins
