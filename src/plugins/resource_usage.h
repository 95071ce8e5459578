#pragma once

#include <cstdint>
#include <vector>

#include "api/plugin_args.h"
#include "cluster/device_resources.h"
#include "framework/cycle.h"

namespace ksched::plugins {

struct ResourceUsage {
  std::int64_t allocatable = 0;
  std::int64_t used = 0;  // without the pod
};

// One resource, as the two resource plugins score it.
struct ScoredResource {
  enum class Column : std::uint8_t { Cpu, Memory, ScoredCpu, ScoredMemory, Devices, Other };

  Symbol name;
  Column column;
  std::int64_t weight;
  std::int64_t request;

  ResourceUsage on(const Cluster& cluster, NodeId node) const {
    const Resources& allocatable = cluster.allocatable(node);
    const Load& load = cluster.load(node);
    switch (column) {
      case Column::Cpu:
        return {allocatable.cpu, load.requested.cpu};
      case Column::Memory:
        return {allocatable.memory, load.requested.memory};
      case Column::ScoredCpu:
        return {allocatable.cpu, load.scoredCpu};
      case Column::ScoredMemory:
        return {allocatable.memory, load.scoredMemory};
      case Column::Devices:
        if (const auto totals = cluster.index<DeviceResources>().scoredTotals(name, node); totals.devices > 0) {
          return {totals.devices, totals.allocated};
        }
        break;
      case Column::Other:
        break;
    }
    return {allocatable.get(name), load.requested.get(name)};
  }
};

// Those of the configured resources that count for this pod. With `fillMissing`, containers without a cpu or memory
// request count as having a default one.
std::vector<ScoredResource> scoredResources(const Cycle& cycle, const std::vector<api::WeightedResource>& configured,
                                            bool fillMissing);

}  // namespace ksched::plugins
