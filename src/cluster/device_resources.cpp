#include "cluster/device_resources.h"

#include <algorithm>

#include "cluster/device_catalog.h"
#include "cluster/device_usage.h"
#include "release/behaviour.h"

namespace ksched {

DeviceResources::DeviceResources(const Cluster& cluster) : cluster_(cluster) { rebuild(); }

void DeviceResources::update(const Delta& change) {
  if (change.is<api::DeviceClass>()) rebuild();
}

void DeviceResources::rebuild() {
  classes_.clear();
  if (!cluster_.release().has(release::Behaviour::DevicesBackExtendedResources)) return;
  for (const api::DeviceClass* deviceClass : cluster_.all<api::DeviceClass>()) {
    if (cluster_.release().has(release::Behaviour::DeviceClassesImplyResources)) {
      classes_[deviceClass->impliedResourceName()] = deviceClass;
    }
    if (deviceClass->spec.extendedResourceName.empty()) continue;
    // The newest class wins, and then the first by name. A manifest is newer than all that is stored.
    const auto created = [](const api::DeviceClass* of) {
      return of->metadata.creationTimestamp.value_or(Time{INT64_MAX});
    };
    const api::DeviceClass*& winner = classes_[deviceClass->spec.extendedResourceName];
    if (winner == nullptr || created(deviceClass) > created(winner)) winner = deviceClass;
  }
}

const api::DeviceClass* DeviceResources::classOf(Symbol resource) const {
  const auto found = classes_.find(resource);
  return found != classes_.end() ? found->second : nullptr;
}

bool DeviceResources::provide(Symbol resource, const Resources& allocatable) const {
  if (classOf(resource) == nullptr) return false;
  const std::int64_t* advertised = allocatable.scalars.find(resource);
  return advertised == nullptr ||
         (*advertised == 0 && cluster_.release().has(release::Behaviour::ZeroAllocatableDefersToDevices));
}

bool DeviceResources::excuseAbsentResources(const Resources& requests) const {
  return cluster_.release().has(release::Behaviour::DevicesBackExtendedResources) &&
         !cluster_.release().has(release::Behaviour::DeviceClassesImplyResources) &&
         std::none_of(requests.scalars.begin(), requests.scalars.end(),
                      [](const auto& entry) { return entry.second != 0 && api::isExtendedResource(entry.first); });
}

DeviceResources::Totals DeviceResources::scoredTotals(Symbol resource, NodeId node) const {
  if (!provide(resource, cluster_.allocatable(node)) ||
      !cluster_.release().has(release::Behaviour::DeviceResourcesScore)) {
    return {};
  }
  const auto& catalog = cluster_.index<DeviceCatalog>();
  const auto& usage = cluster_.index<DeviceUsage>();
  const CachedSelectors selectors = catalog.compile(classOf(resource)->spec.selectors);
  Totals totals;
  for (const DevicePool* pool : catalog.poolsOn(node).pools) {
    for (const PoolDevice& device : pool->devices) {
      if (!device.reach().includes(cluster_.nodeName(node), cluster_.node(node).labels())) continue;
      const auto refusal = std::find_if(selectors.begin(), selectors.end(), [&](const auto& selector) {
        return selector->test(device) != cel::Answer::Kind::Yes;
      });
      if (refusal == selectors.end()) {
        ++totals.devices;
        if (usage.useOf(device) != nullptr) ++totals.allocated;
      } else if ((*refusal)->test(device) != cel::Answer::Kind::No) {
        return {};
      }
    }
  }
  return totals;
}

}  // namespace ksched
