#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "api/plugin_args.h"
#include "cluster/resource_columns.h"
#include "framework/cycle.h"

namespace ksched::plugins {

// The two resource plugins count requests differently. NodeResourcesFit gives a default to a container without a cpu or
// memory request, and never gets upstream's feature gates, so it sees neither pod-level requests nor a resize.
enum class Counting : std::uint8_t { AsFit, AsBalancedAllocation };

// One resource, as the two resource plugins score it.
struct ScoredResource {
  std::int64_t weight;
  std::int64_t request;
  std::span<const ResourceUsage> byNode;  // without the pod
  std::vector<ResourceUsage> ofDevices;   // what `byNode` shows, if a DeviceClass provides the resource
};

// Those of the configured resources that count for this pod.
std::vector<ScoredResource> scoredResources(const Cycle& cycle, const std::vector<api::WeightedResource>& configured,
                                            Counting counting, std::span<const NodeId> nodes);

}  // namespace ksched::plugins
