#include "api/resource_list.h"

#include <string_view>

#include "api/well_known.h"

namespace ksched::api {
namespace {

bool isInKubernetesDomain(Symbol resource) { return resource.text().find("kubernetes.io/") != std::string_view::npos; }

}  // namespace

void addTo(ResourceList& total, const ResourceList& more) {
  for (const auto& [name, amount] : more) total[name] += amount;
}

void raiseTo(ResourceList& total, const ResourceList& other) {
  for (const auto& [name, amount] : other) {
    if (const Quantity* known = total.find(name); known == nullptr || amount > *known) total[name] = amount;
  }
}

void fillFrom(ResourceList& list, const ResourceList& fallback) {
  for (const auto& [name, amount] : fallback) {
    if (!list.contains(name)) list[name] = amount;
  }
}

bool isComputeResource(Symbol resource) {
  return resource == kCpu || resource == kMemory || resource == kEphemeralStorage;
}

bool isHugePages(Symbol resource) { return resource.text().starts_with("hugepages-"); }

bool isInBytes(Symbol resource) {
  return resource == kMemory || resource == kEphemeralStorage || isHugePages(resource);
}

bool isPodLevelResource(Symbol resource) { return resource == kCpu || resource == kMemory || isHugePages(resource); }

bool isExtendedResource(Symbol resource) {
  return resource.text().find('/') != std::string_view::npos && !isInKubernetesDomain(resource) &&
         !resource.text().starts_with("requests.");
}

bool isScalarResource(Symbol resource) {
  return isExtendedResource(resource) || isHugePages(resource) || isInKubernetesDomain(resource) ||
         resource.text().starts_with("attachable-volumes-");
}

}  // namespace ksched::api
