#include "plugins/gangs/min_resources.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "api/well_known.h"

namespace ksched::plugins {
namespace {

// What is left of `wanted`; zero once some node has covered it, whatever later nodes are overcommitted by.
api::Quantity uncovered(const Cluster& cluster, const Gang& gang, Symbol resource, const api::Quantity& wanted) {
  std::vector<std::int64_t> heldByGang(gang.assigned() > 0 ? cluster.nodeSlots() : 0);
  if (!heldByGang.empty()) {
    for (const PodId id : gang.members) {
      if (const NodeId node = cluster.nodeOf(id)) {
        heldByGang[node.index()] = wrappingAdd(heldByGang[node.index()], cluster.footprint(id).requests.get(resource));
      }
    }
  }

  const auto amountOf = [resource](std::int64_t count) {
    return resource == api::kCpu ? api::Quantity::ofMillis(count) : api::Quantity::ofUnits(count);
  };
  const bool isScalar = !api::isComputeResource(resource) && resource != api::kPods;
  const api::Quantity::Nanos unit = amountOf(1).nanos();
  api::Quantity::Nanos left = wanted.nanos();
  std::int64_t given = 0;
  for (const NodeId node : cluster.nodeOrder()) {
    if (!isScalar || cluster.allocatable(node).scalars.contains(resource)) {
      std::int64_t free = cluster.unrequested(node, resource);
      if (!heldByGang.empty()) free = wrappingAdd(free, heldByGang[node.index()]);
      left -= free * unit;
      given = wrappingAdd(given, free);
    }
    if (left <= 0) return {};
  }
  return wanted - amountOf(given);
}

std::string goDump(const api::Quantity& quantity) {
  constexpr std::array<std::string_view, 3> kFormats{"DecimalSI", "BinarySI", "DecimalExponent"};
  const auto printed =
      static_cast<std::int64_t>(std::min<api::Quantity::Nanos>(quantity.digitsAt(quantity.scale()), INT64_MAX));
  return concat("{{", printed, ' ', quantity.scale(), "} {<nil>}  ",
                kFormats[static_cast<std::size_t>(quantity.format())], '}');
}

}  // namespace

api::ResourceList minResourcesOf(const api::PodGroupSpec& spec) {
  if (!spec.minResources) return {};
  api::ResourceList wanted = *spec.minResources;
  wanted[api::kPods] = api::Quantity::ofUnits(spec.minMember);
  return wanted;
}

api::ResourceList resourceGap(const Cluster& cluster, const Gang& gang, const api::PodGroupSpec& spec) {
  api::ResourceList gap;
  for (const auto& [resource, amount] : minResourcesOf(spec)) {
    if (const api::Quantity left = uncovered(cluster, gang, resource, amount); !left.isZero()) gap[resource] = left;
  }
  return gap;
}

std::string goDump(const api::ResourceList& resources) {
  std::vector<std::string> entries;
  for (const auto& [name, amount] : resources) entries.push_back(concat(name, ':', goDump(amount)));
  return concat("map[", join(entries, " "), ']');
}

}  // namespace ksched::plugins
