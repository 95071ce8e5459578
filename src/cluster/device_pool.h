#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "api/devices.h"
#include "release/release.h"

namespace ksched {

// A slice, with the number of its first device. Numbers are small, and no two devices of a catalog share one.
struct NumberedSlice {
  const api::ResourceSliceSpec* spec;
  std::uint32_t firstDevice;
};

// An amount that several devices draw on, as the partitions of one GPU do on its memory.
struct PoolCounter {
  const api::ResourceSliceSpec* scope;  // the slice whose devices share it; null if the whole pool does
  Symbol set;
  Symbol name;
  api::Quantity value;
};

struct DeviceUse;  // cluster/device_usage.h

struct PoolDevice {
  struct Taint {
    api::Taint taint;
    const api::DeviceTaintRule* rule;  // null if the driver set it
  };
  struct CounterUse {
    std::size_t counter;  // an index into DevicePool::counters
    api::Quantity amount;
  };

  api::DeviceId id;
  const api::Device* spec;
  const api::ResourceSliceSpec* slice;
  std::uint32_t number;
  std::vector<Taint> taints;  // only those that block allocation
  std::vector<CounterUse> counters;
  mutable const DeviceUse* use = nullptr;  // kept by DeviceUsage::useOf(), to spare the search a look-up

  const api::NodeReach& reach() const { return slice->perDeviceNodeSelection ? spec->reach : slice->reach; }
};

// A driver's pool as some nodes see it.
struct DevicePool {
  Symbol driver;
  Symbol name;
  bool incomplete = false;
  std::string invalidity;  // in the scheduler's words; empty if the pool is valid
  std::string unmodelled;  // what keeps us from knowing its devices' taints
  std::vector<PoolDevice> devices;
  std::vector<PoolDevice> elsewhere;  // on other nodes, but drawing on the same counters
  std::vector<PoolCounter> counters;

  // `here` is not empty. Both lists are of one generation, in the order of their names.
  DevicePool(std::span<const NumberedSlice> here, std::span<const NumberedSlice> others,
             const release::Release& release);

  bool flawed() const { return incomplete || !invalidity.empty(); }
};

}  // namespace ksched
