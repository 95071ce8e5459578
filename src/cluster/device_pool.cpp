#include "cluster/device_pool.h"

#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "release/behaviour.h"

namespace ksched {
namespace {

class PoolBuilder {
 public:
  PoolBuilder(DevicePool& pool, const release::Release& release)
      : pool_(pool),
        partitionable_(release.has(release::Behaviour::PartitionableDevices)),
        poolWide_(release.has(release::Behaviour::DevicePoolsSpanNodes)),
        tainted_(release.has(release::Behaviour::DeviceTaints)) {}

  void addCounters(const api::ResourceSliceSpec& slice) {
    if (!partitionable_) return;
    if (!poolWide_) sets_.clear();
    for (const api::CounterSet& set : slice.sharedCounters) {
      if (sets_.contains(set.name)) invalidate(concat("duplicate counter set name ", set.name));
      api::SymbolMap<std::size_t>& indexes = sets_[set.name];
      for (const auto& [name, value] : set.counters) {
        indexes[name] = pool_.counters.size();
        pool_.counters.push_back({poolWide_ ? nullptr : &slice, set.name, name, value});
      }
    }
  }

  void addDevices(const NumberedSlice& slice, std::vector<PoolDevice>& out) {
    if (partitionable_ && poolWide_ && !slice.spec->sharedCounters.empty()) return;
    std::uint32_t number = slice.firstDevice;
    for (const api::Device& spec : slice.spec->devices) {
      PoolDevice device{{pool_.driver, pool_.name, spec.name}, &spec, slice.spec, number++};
      for (const api::Taint& taint : spec.taints) {
        if (tainted_ && taint.blocksScheduling()) device.taints.push_back({taint, nullptr});
      }
      if (partitionable_) resolveCounters(device);
      out.push_back(std::move(device));
    }
  }

  void checkNames() {
    std::unordered_set<Symbol> names;
    for (const PoolDevice& device : pool_.devices) {
      if (!names.insert(device.id.device).second) return invalidate(concat("duplicate device name ", device.id.device));
    }
  }

 private:
  void resolveCounters(PoolDevice& device) {
    for (const api::CounterConsumption& use : device.spec->consumesCounters) {
      const auto set = sets_.find(use.counterSet);
      if (set == sets_.end()) return invalidate(concat("counter set ", use.counterSet, " not found"));
      for (const auto& [name, amount] : use.counters) {
        const std::size_t* index = set->second.find(name);
        if (index == nullptr) return invalidate(concat("counter ", name, " not found in counter set ", use.counterSet));
        device.counters.push_back({*index, amount});
      }
    }
  }

  void invalidate(std::string why) {
    if (pool_.invalidity.empty()) pool_.invalidity = std::move(why);
  }

  DevicePool& pool_;
  bool partitionable_;
  bool poolWide_;
  bool tainted_;
  std::unordered_map<Symbol, api::SymbolMap<std::size_t>> sets_;
};

}  // namespace

DevicePool::DevicePool(std::span<const NumberedSlice> here, std::span<const NumberedSlice> others,
                       const release::Release& release)
    : driver(here[0].spec->driver),
      name(here[0].spec->pool.name),
      incomplete(std::ssize(here) + std::ssize(others) != here[0].spec->pool.resourceSliceCount) {
  PoolBuilder builder(*this, release);
  const bool poolWide = release.has(release::Behaviour::DevicePoolsSpanNodes);
  if (poolWide) {
    for (const NumberedSlice& slice : here) builder.addCounters(*slice.spec);
    for (const NumberedSlice& slice : others) builder.addCounters(*slice.spec);
  }
  for (const NumberedSlice& slice : here) {
    if (!poolWide) builder.addCounters(*slice.spec);
    builder.addDevices(slice, devices);
  }
  if (!counters.empty()) {
    for (const NumberedSlice& slice : others) builder.addDevices(slice, elsewhere);
  }
  builder.checkNames();
  // A pool that is skipped for being incomplete is not looked into.
  if (incomplete && release.has(release::Behaviour::FlawedDevicePoolsAreSkipped)) invalidity.clear();
}

}  // namespace ksched
