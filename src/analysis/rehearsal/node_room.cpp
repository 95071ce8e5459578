#include "analysis/rehearsal/node_room.h"

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "api/conventions.h"
#include "api/node.h"
#include "api/resource_list.h"
#include "api/taint.h"
#include "api/well_known.h"
#include "cluster/ids.h"

namespace ksched::analysis {
namespace {

auto sizeOf(const Resources& free) {
  // Most pods ask for about 4 GiB for each cpu.
  constexpr std::int64_t kBytesPerMillicore = 4 * kMebibyte;
  std::int64_t devices = 0;
  for (const auto& [name, amount] : free.scalars)
    devices = std::max(devices, api::isExtendedResource(name) ? amount : 0);
  return std::tuple(devices, std::min(free.cpu, free.memory / kBytesPerMillicore), free.cpu);
}

}  // namespace

std::vector<NodeRoom> roomByNode(const Cluster& cluster) {
  std::vector<NodeRoom> all;
  for (const auto* node : cluster.all<api::Node>()) {
    const NodeId id = cluster.nodeId(node->metadata.name);
    const bool isClosed =
        node->spec.unschedulable || std::ranges::any_of(*node->spec.taints, [](const api::Taint& taint) {
          return taint.blocksScheduling() && api::meaningOfTaint(taint.key).passes();
        });
    NodeRoom& room =
        all.emplace_back(NodeRoom{api::poolOf(*node), api::zoneOf(*node), node->metadata.name, isClosed ? 0U : 1U,
                                  isClosed ? 1U : 0U, cluster.allocatable(id), cluster.occupancy(id).requested});
    if (isClosed || cluster.unrequested(id, api::kPods) <= 0) continue;
    const auto freeOf = [&](Symbol resource) { return std::max<std::int64_t>(cluster.unrequested(id, resource), 0); };
    room.largest.cpu = freeOf(api::kCpu);
    room.largest.memory = freeOf(api::kMemory);
    for (const auto& [name, amount] : room.allocatable.scalars) {
      if (amount > 0 && api::isExtendedResource(name)) room.largest.scalars[name] = freeOf(name);
    }
  }
  std::ranges::stable_sort(all, {}, [](const NodeRoom& room) { return std::pair(room.pool.text(), room.zone.text()); });
  return all;
}

std::vector<NodeRoom> roomByPool(const std::vector<NodeRoom>& nodes) {
  std::vector<NodeRoom> pools;
  for (const NodeRoom& node : nodes) {
    if (pools.empty() || pools.back().pool != node.pool || pools.back().zone != node.zone)
      pools.push_back({node.pool, node.zone});
    NodeRoom& pool = pools.back();
    pool.closed += node.closed;
    if (node.open == 0) continue;
    pool.allocatable.add(node.allocatable, 1);
    pool.requested.add(node.requested, 1);
    if (pool.open++ == 0 || sizeOf(pool.largest) < sizeOf(node.largest)) pool.largest = node.largest;
  }
  return pools;
}

}  // namespace ksched::analysis
