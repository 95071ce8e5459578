#include "plugins/dra/extended_resources.h"

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "cluster/device_usage.h"
#include "plugins/dra/pod_claims.h"
#include "release/behaviour.h"

namespace ksched::plugins::dra {
namespace {

api::DeviceRequest requestOfContainer(std::size_t index, const api::Container& container, Symbol resource,
                                      Symbol deviceClass, std::int64_t count) {
  const api::ResourceList& requests = container.resources.requests;
  const auto position = std::count_if(requests.begin(), requests.end(),
                                      [resource](const auto& entry) { return ByText()(entry.first, resource); });
  return {Symbol(concat("container-", index, "-request-", position)),
          api::DeviceDemand{.deviceClassName = deviceClass, .count = count}};
}

}  // namespace

ExtendedResources::ExtendedResources(const Cycle& cycle)
    : cycle_(cycle), classes_(cycle.cluster.index<DeviceResources>()) {
  if (classes_.empty()) return;
  bool anyClass = false;
  for (const auto& [resource, amount] : cycle.cluster.footprint(cycle.podId).requests.scalars) {
    const bool hasClass = classes_.classOf(resource) != nullptr;
    if (amount == 0 || (!hasClass && !api::isExtendedResource(resource))) continue;
    wanted_.push_back(resource);
    anyClass = anyClass || hasClass;
  }
  if (anyClass) {
    leftover_ = cycle.cluster.index<DeviceUsage>().extendedResourceClaimOf(cycle.pod);
  } else {
    wanted_.clear();
  }
}

Symbol ExtendedResources::lackingOn(NodeId node) const {
  for (const Symbol resource : wanted_) {
    if (classes_.classOf(resource) == nullptr && !cycle_.cluster.allocatable(node).scalars.contains(resource))
      return resource;
  }
  return {};
}

std::vector<Symbol> ExtendedResources::fromDevicesOn(NodeId node) const {
  std::vector<Symbol> resources;
  std::copy_if(wanted_.begin(), wanted_.end(), std::back_inserter(resources),
               [&](Symbol resource) { return classes_.provide(resource, cycle_.cluster.allocatable(node)); });
  return resources;
}

std::shared_ptr<api::ResourceClaim> ExtendedResources::claimFor(const std::vector<Symbol>& resources) const {
  const api::ObjectMeta& pod = cycle_.pod.metadata;
  auto claim = std::make_shared<api::ResourceClaim>();
  claim->metadata.ns = pod.ns;
  claim->metadata.name = Symbol(kExtendedClaimName);
  claim->metadata.annotations = api::Labels{{Symbol(api::kExtendedResourceClaimAnnotation), Symbol("true")}};
  claim->metadata.ownerReferences =
      std::vector<api::OwnerReference>{{Symbol("v1"), Symbol("Pod"), pod.name, pod.uid, true}};
  std::vector<api::DeviceRequest>& requests = claim->spec.devices.edit().requests;
  for (const Symbol resource : resources) addRequests(resource, requests);
  std::sort(requests.begin(), requests.end(), [](const auto& a, const auto& b) { return ByText()(a.name, b.name); });
  return claim;
}

// Each container that keeps running gets a request. An init container borrows the devices of those that start after
// it, and only the largest remainder is requested.
void ExtendedResources::addRequests(Symbol resource, std::vector<api::DeviceRequest>& requests) const {
  const api::PodSpec& spec = cycle_.pod.spec;
  const Symbol deviceClass = classes_.classOf(resource)->metadata.name;
  const bool reuse = cycle_.release.has(release::Behaviour::InitContainersReuseDevices);
  const std::size_t inits = spec.initContainers.size();
  std::int64_t later = 0;
  std::optional<api::DeviceRequest> remainder;
  for (std::size_t index = inits + spec.containers.size(); index-- > 0;) {
    const api::Container& container = index < inits ? spec.initContainers[index] : spec.containers[index - inits];
    const std::int64_t count = container.resources.requests.get(resource).value();
    if (count <= 0) continue;
    if (!reuse || index >= inits || container.isSidecar()) {
      requests.push_back(requestOfContainer(index, container, resource, deviceClass, count));
      later = std::min(later, INT64_MAX - count) + count;
    } else if (count > later && (!remainder || count - later >= remainder->exactly->count)) {
      remainder = requestOfContainer(index, container, resource, deviceClass, count - later);
    }
  }
  if (remainder) requests.push_back(std::move(*remainder));
}

}  // namespace ksched::plugins::dra
