#include "plugins/resources/resource_usage.h"

#include <algorithm>

#include "api/well_known.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/device_resources.h"
#include "cluster/ids.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

void findUsage(const Cluster& cluster, std::span<const NodeId> nodes, Symbol resource, Counting counting,
               ScoredResource& out) {
  using enum ResourceColumns::Requests;
  out.byNode = cluster.index<ResourceColumns>().of(resource, counting == Counting::AsFit ? WithDefaults : AsStated);
  if (resource == api::kCpu || resource == api::kMemory) return;
  const auto& devices = cluster.index<DeviceResources>();
  if (devices.classOf(resource) == nullptr) return;
  out.ofDevices.assign(out.byNode.begin(), out.byNode.end());
  for (const NodeId node : nodes) {
    const auto totals = devices.scoredTotals(resource, node);
    if (totals.devices > 0) out.ofDevices[node.index()] = {totals.devices, totals.allocated};
  }
  out.byNode = out.ofDevices;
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
      findUsage(cycle.cluster, nodes, name, counting, resources.emplace_back(ScoredResource{weight, request}));
    }
  }
  return resources;
}

}  // namespace ksched::plugins
