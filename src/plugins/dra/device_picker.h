#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cluster/device_usage.h"
#include "plugins/dra/constraint_ledger.h"
#include "plugins/dra/consumable_capacity.h"
#include "plugins/dra/search_plan.h"

namespace ksched::plugins::dra {

// Bounds the depth of a search. One claim holds at most 32 devices.
constexpr std::size_t kMostPicks = 1024;

// Why an option cannot have a device.
enum class Hurdle : std::uint8_t {
  None,
  // From selection():
  FeatureOff,
  NotSelected,
  SelectorFailed,
  OtherNode,
  // From availability():
  Taken,
  TooSmall,  // for the capacity asked, however idle
  CapacityUsed,
  CountersUsed,
  Tainted,
  Constraint,
};

struct Candidate {
  const DevicePool* pool;
  const PoolDevice* device;
};

struct Pick : Candidate {
  const Option* option;
  bool shared;
  bool drewCounters;
  Amounts consumed;  // of a shared device
};

// The devices picked so far on one node, and the rules for picking another.
class DevicePicker {
 public:
  DevicePicker(const Cluster& cluster, NodeId node);

  // Every test, in the allocator's order: selectors run only on devices that are not taken.
  Hurdle hurdle(const Option& option, Candidate candidate) const;
  Hurdle selection(const Option& option, const PoolDevice& device) const;
  Hurdle availability(const Option& option, Candidate candidate) const;
  // availability() without the test of capacity.
  Hurdle admission(const Option& option, Candidate candidate) const;
  // Whether `allocationMode: All` includes the device. Ask before any pick.
  bool countsTowardsAll(const Option& option, const PoolDevice& device) const {
    return selection(option, device) == Hurdle::None && room(option, device) == Hurdle::None;
  }
  // Whether the search passes over the pool's devices.
  bool skips(const DevicePool& pool) const;
  // For a device of one of the node's pools.
  bool reaches(const PoolDevice& device) const {
    return !device.slice->perDeviceNodeSelection || device.reach().includes(node_.metadata.name, node_.labels());
  }
  bool isShareable(const PoolDevice& device) const;
  // Null if the option tolerates them all.
  const PoolDevice::Taint* blockingTaint(const Option& option, const PoolDevice& device) const;

  // For a device with no hurdle. False, and no pick, if `rechecked` is a device that has no room for the option.
  bool pick(const Option& option, Candidate candidate, const PoolDevice* rechecked);
  void unpick();
  // For a device that the search came to and could not have, which can leave traces.
  void passOver(const Option& option, Candidate candidate, Hurdle hurdle);
  const std::vector<Pick>& picks() const { return picks_; }
  // Whether a fault of the release has cost the search a device or some of a counter.
  bool misled() const { return misled_; }

 private:
  struct Balance {
    const DevicePool* pool;
    std::vector<api::Quantity> left;                       // for each counter
    std::vector<const api::ResourceSliceSpec*> overdrawn;  // scopes in which nothing more can be allocated
  };

  template <class Test>
  bool anyMarkOn(const PoolDevice& device, Test test) const;
  bool isTaken(const Option& option, const PoolDevice& device) const;
  Hurdle room(const Option& option, const PoolDevice& device) const;
  bool drawsCounters(const PoolDevice& device) const;
  bool hasCounters(Candidate candidate) const;
  Balance& balanceOf(const DevicePool& pool) const;
  void draw(Candidate candidate, int sign);

  const release::Release& release_;
  const DeviceUsage& usage_;
  const api::Node& node_;
  std::vector<Pick> picks_;
  std::vector<Pick> abandoned_;  // no longer picks, but the allocator has left its marks on their devices
  ConstraintLedger constraints_;
  bool misled_ = false;
  mutable std::vector<Balance> balances_;
};

}  // namespace ksched::plugins::dra
