#include "plugins/resource_usage.h"

namespace ksched::plugins {

std::vector<ScoredResource> scoredResources(const Cycle& cycle, const std::vector<api::WeightedResource>& configured,
                                            bool fillMissing) {
  using Column = ScoredResource::Column;
  // Upstream hands its feature gates to BalancedAllocation's scorer only, so the other sees just the containers' spec.
  const api::ResourceList requests = api::podRequests(
      cycle.pod, cycle.release, {.useStatus = !fillMissing, .fillMissing = fillMissing, .skipPodLevel = fillMissing});
  std::vector<ScoredResource> resources;
  resources.reserve(configured.size());
  for (const auto& [name, weight] : configured) {
    const std::int64_t request = amountOf(name, requests.get(name));
    if (name == api::kCpu) {
      resources.push_back({name, fillMissing ? Column::ScoredCpu : Column::Cpu, weight, request});
    } else if (name == api::kMemory) {
      resources.push_back({name, fillMissing ? Column::ScoredMemory : Column::Memory, weight, request});
    } else if (name == api::kEphemeralStorage || (request != 0 && api::isScalarResource(name))) {
      const bool hasClass = cycle.cluster.index<DeviceResources>().classOf(name) != nullptr;
      resources.push_back({name, hasClass ? Column::Devices : Column::Other, weight, request});
    }
  }
  return resources;
}

}  // namespace ksched::plugins
