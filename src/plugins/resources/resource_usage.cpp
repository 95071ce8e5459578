#include "plugins/resources/resource_usage.h"

#include <algorithm>

#include "cluster/device_resources.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

std::vector<ResourceUsage> usageOn(const Cluster& cluster, std::span<const NodeId> nodes, Symbol resource,
                                   Counting counting) {
  std::vector<ResourceUsage> usage(nodes.size());
  const auto gather = [&](auto usageOf) { std::transform(nodes.begin(), nodes.end(), usage.begin(), usageOf); };
  const bool withDefaults = counting == Counting::AsFit;
  if (resource == api::kCpu) {
    gather([&](NodeId node) {
      const Occupancy& occupancy = cluster.occupancy(node);
      return ResourceUsage{cluster.allocatable(node).cpu, withDefaults ? occupancy.scoredCpu : occupancy.requested.cpu};
    });
  } else if (resource == api::kMemory) {
    gather([&](NodeId node) {
      const Occupancy& occupancy = cluster.occupancy(node);
      return ResourceUsage{cluster.allocatable(node).memory,
                           withDefaults ? occupancy.scoredMemory : occupancy.requested.memory};
    });
  } else {
    const auto& devices = cluster.index<DeviceResources>();
    const bool hasClass = devices.classOf(resource) != nullptr;
    gather([&](NodeId node) {
      if (hasClass) {
        const auto totals = devices.scoredTotals(resource, node);
        if (totals.devices > 0) return ResourceUsage{totals.devices, totals.allocated};
      }
      return ResourceUsage{cluster.allocatable(node).get(resource), cluster.occupancy(node).requested.get(resource)};
    });
  }
  return usage;
}

}  // namespace

std::vector<ScoredResource> scoredResources(const Cycle& cycle, const std::vector<api::WeightedResource>& configured,
                                            Counting counting, std::span<const NodeId> nodes) {
  const bool asFit = counting == Counting::AsFit;
  const api::ResourceList requests =
      api::podRequests(cycle.pod, cycle.release,
                       {.useStatus = !asFit,
                        .fillMissing = asFit,
                        .skipPodLevel = asFit && !cycle.release.has(release::Behaviour::FitScoreCountsPodLevel)});
  std::vector<ScoredResource> resources;
  resources.reserve(configured.size());
  for (const auto& [name, weight] : configured) {
    const std::int64_t request = amountOf(name, requests.get(name));
    if (api::isComputeResource(name) || (request != 0 && api::isScalarResource(name))) {
      resources.push_back({weight, request, usageOn(cycle.cluster, nodes, name, counting)});
    }
  }
  return resources;
}

}  // namespace ksched::plugins
