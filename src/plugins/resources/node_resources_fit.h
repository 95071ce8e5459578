#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "api/plugin_args.h"
#include "cluster/device_resources.h"
#include "cluster/resource_columns.h"
#include "cluster/resources.h"
#include "framework/cycle.h"
#include "framework/filter.h"
#include "outcome/status.h"

namespace ksched::plugins {

class NodeResourcesFit final : public Plugin {
 public:
  explicit NodeResourcesFit(api::NodeResourcesFitArgs args) : args_(std::move(args)) {}

  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  Prepared filterWithoutPreFilter(const Cycle& cycle, Effects& effects) const override;
  Scored score(const Cycle& cycle, std::span<const NodeId> nodes, std::span<std::int64_t> scores) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;

 private:
  bool ignores(Symbol resource) const;

  api::NodeResourcesFitArgs args_;
};

// Whether a pod's requests fit into what a node has free.
class ResourceDemand {
 public:
  struct Ask {
    Symbol resource;
    std::int64_t amount;
  };
  struct Shortage {
    std::uint64_t asks = 0;    // bitOf() each ask that does not fit
    bool exceedsNode = false;  // some ask would not fit on the empty node either

    void testSlots(ResourceUsage pods) {
      if (pods.used >= pods.allocatable) asks |= bitOf(kPodSlot);
    }
    void test(std::size_t ask, std::int64_t amount, ResourceUsage usage) {
      if (amount > 0) testAsked(bitOf(ask), amount, usage);
    }
    // Without a branch, as full and free nodes follow each other in no pattern.
    void testAsked(std::uint64_t bit, std::int64_t amount, ResourceUsage usage) {
      const bool lacks = amount > wrappingSubtract(usage.allocatable, usage.used);
      asks |= bit * static_cast<std::uint64_t>(lacks);
      exceedsNode |= static_cast<bool>(static_cast<int>(lacks) & static_cast<int>(amount > usage.allocatable));
    }
  };

  // What `devices` provide on a node is left to DynamicResources.
  explicit ResourceDemand(Resources requests, const DeviceResources* devices = nullptr);

  // Places in asks(). The scalar resources follow by name.
  enum Place : std::uint8_t { kPodSlot, kCpu, kMemory, kEphemeralStorage, kFirstScalar };
  static constexpr std::size_t kLastBit = 63;  // stands for all asks from there on

  const std::vector<Ask>& asks() const { return asks_; }
  // Whether some nodes may leave an ask to DynamicResources.
  bool dependsOnDevices() const { return !requests_.scalars.empty() && (excusesAbsent_ || devices_ != nullptr); }
  static std::uint64_t bitOf(std::size_t ask) { return std::uint64_t{1} << (ask < kLastBit ? ask : kLastBit); }

  [[gnu::always_inline]] Shortage shortage(const Resources& allocatable, const Resources& requested) const {
    Shortage found;
    found.testSlots({allocatable.pods, requested.pods});
    found.test(kCpu, requests_.cpu, {allocatable.cpu, requested.cpu});
    found.test(kMemory, requests_.memory, {allocatable.memory, requested.memory});
    found.test(kEphemeralStorage, requests_.ephemeralStorage,
               {allocatable.ephemeralStorage, requested.ephemeralStorage});
    std::size_t ask = kFirstScalar;
    for (const auto& [name, amount] : requests_.scalars) {
      const bool excused = excusesAbsent_ && !allocatable.scalars.contains(name);
      if (!excused && (devices_ == nullptr || !devices_->provide(name, allocatable))) {
        found.test(ask, amount, {allocatable.scalars.get(name), requested.scalars.get(name)});
      }
      ++ask;
    }
    return found;
  }

 private:
  Resources requests_;
  const DeviceResources* devices_;
  bool excusesAbsent_;
  std::vector<Ask> asks_;
};

// A verdict's detail is Shortage::asks.
class FitFilter final : public FilterOf<FitFilter> {
 public:
  FitFilter(const Cycle& cycle, Resources requests);

  [[gnu::always_inline]] Verdict check(NodeId node, const Occupancy& occupancy) const override {
    return verdictOn(demand_.shortage(cycle_.cluster.allocatable(node), occupancy.requested));
  }
  void sift(Candidates& candidates) const override;
  std::vector<std::string> reasons(Verdict verdict) const override;
  void explain(NodeId node, const Occupancy& occupancy, Evidence& out) const override;

 private:
  // An ask, and its resource's column.
  struct Test {
    std::uint64_t bit;
    std::int64_t amount;
    const ResourceUsage* byNode;
  };

  Verdict verdictOn(ResourceDemand::Shortage shortage) const {
    if (shortage.asks == 0) return {};
    return {shortage.exceedsNode ? tooLarge_ : Code::Unschedulable, shortage.asks};
  }

  const Cycle& cycle_;
  ResourceDemand demand_;
  std::vector<Test> tests_;
  const ResourceUsage* slots_ = nullptr;
  Code tooLarge_;  // for a request above the node's allocatable
};

}  // namespace ksched::plugins
