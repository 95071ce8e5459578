#include "cluster/pool_shelf.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "release/behaviour.h"

namespace ksched {
namespace {

bool bindsLate(const DevicePool* pool) {
  return std::any_of(pool->devices.begin(), pool->devices.end(),
                     [](const PoolDevice& device) { return !device.spec->bindingConditions.empty(); });
}

SliceIndexes united(const SliceIndexes& a, const SliceIndexes& b) {
  SliceIndexes both;
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

}  // namespace

// gather() needs no sort for it, since the slices are in the order of driver and pool.
bool isTriedBefore(const DevicePool* a, const DevicePool* b) {
  return std::tuple(bindsLate(a), a->driver.text(), a->name.text()) <
         std::tuple(bindsLate(b), b->driver.text(), b->name.text());
}

PoolShelf::PoolShelf(const Cluster& cluster, SliceDirectory slices, SelectorCache& selectors)
    : cluster_(cluster), release_(cluster.release()), slices_(std::move(slices)), selectors_(selectors) {
  if (release_.has(release::Behaviour::DeviceTaintRules)) rules_ = cluster.all<api::DeviceTaintRule>();
  for (std::uint32_t index = 0; index < slices_.size(); ++index) {
    if (index > 0 && slices_.samePool(index - 1, index)) continue;
    const SliceIndexes counters = ubiquitousSlices(index);
    const DevicePool* pool = counters.empty() ? nullptr : poolFrom(counters);
    if (pool != nullptr && pool->flawed()) flawedEverywhere_.push_back(counters.front());
  }
}

void PoolShelf::forget(NodeId node) {
  if (node.index() < byNode_.size()) byNode_[node.index()] = nullptr;
}

const NodePools& PoolShelf::poolsOn(NodeId node) {
  if (node.index() >= byNode_.size()) byNode_.resize(cluster_.nodeSlots());
  const NodePools*& known = byNode_[node.index()];
  if (known == nullptr) {
    const auto [entry, isNew] = views_.try_emplace(united(slices_.reaching(cluster_.node(node)), flawedEverywhere_));
    if (isNew) entry->second = gather(entry->first);
    known = &entry->second;
  }
  return *known;
}

// Some releases show every node the counters of every pool. Unless the pool is flawed, that matters only to nodes
// which have its devices.
SliceIndexes PoolShelf::ubiquitousSlices(std::uint32_t member) const {
  if (!release_.has(release::Behaviour::CounterSlicesReachEveryNode) ||
      !release_.has(release::Behaviour::PartitionableDevices)) {
    return {};
  }
  SliceIndexes found = slices_.poolOf(member);
  std::erase_if(found, [&](std::uint32_t index) { return slices_[index].spec->sharedCounters.empty(); });
  return found;
}

NodePools PoolShelf::gather(const SliceIndexes& reaching) {
  NodePools view;
  for (auto first = reaching.begin(); first != reaching.end();) {
    const auto last =
        std::find_if(first, reaching.end(), [&](std::uint32_t index) { return !slices_.samePool(index, *first); });
    if (const DevicePool* pool = poolFrom(united({first, last}, ubiquitousSlices(*first)))) view.pools.push_back(pool);
    first = last;
  }
  std::stable_partition(view.pools.begin(), view.pools.end(), [](const DevicePool* pool) { return !bindsLate(pool); });
  view.reachVariesByDevice = std::any_of(reaching.begin(), reaching.end(), [&](std::uint32_t index) {
    return slices_[index].spec->perDeviceNodeSelection;
  });
  return view;
}

// Null if a newer generation has replaced all these slices of one pool.
const DevicePool* PoolShelf::poolFrom(const SliceIndexes& visible) {
  const auto [entry, isNew] = pools_.try_emplace(visible);
  if (isNew) entry->second = buildPool(visible);
  return entry->second.get();
}

std::unique_ptr<DevicePool> PoolShelf::buildPool(const SliceIndexes& visible) {
  const auto generationOf = [&](std::uint32_t index) { return slices_[index].spec->pool.generation; };
  std::int64_t generation = INT64_MIN;
  for (const std::uint32_t index : visible) generation = std::max(generation, generationOf(index));
  std::vector<NumberedSlice> here;
  for (const std::uint32_t index : visible) {
    if (generationOf(index) == generation) here.push_back(slices_[index]);
  }

  std::vector<NumberedSlice> others;
  if (release_.has(release::Behaviour::DevicePoolsSpanNodes) &&
      std::ssize(here) != here[0].spec->pool.resourceSliceCount) {
    for (const std::uint32_t index : slices_.poolOf(visible[0])) {
      if (generationOf(index) > generation) return nullptr;
      if (generationOf(index) == generation && !std::binary_search(visible.begin(), visible.end(), index)) {
        others.push_back(slices_[index]);
      }
    }
  }
  auto pool = std::make_unique<DevicePool>(here, others, release_);
  for (const api::DeviceTaintRule* rule : rules_) applyRule(*rule, *pool);
  return pool;
}

void PoolShelf::applyRule(const api::DeviceTaintRule& rule, DevicePool& pool) {
  if (!rule.spec.deviceSelector && release_.has(release::Behaviour::DeviceTaintRuleNeedsSelector)) return;
  const api::DeviceTaintSelector wanted = rule.spec.deviceSelector.value_or(api::DeviceTaintSelector());
  const auto allows = [](Symbol field, Symbol actual) { return field.empty() || field == actual; };
  if (!rule.spec.taint.blocksScheduling() || !allows(wanted.driver, pool.driver) || !allows(wanted.pool, pool.name)) {
    return;
  }
  std::vector<api::DeviceSelector> selectors = wanted.selectors;
  if (!wanted.deviceClassName.empty()) {
    const auto* deviceClass = cluster_.find<api::DeviceClass>(wanted.deviceClassName);
    if (deviceClass == nullptr) return;
    selectors.insert(selectors.begin(), deviceClass->spec.selectors.begin(), deviceClass->spec.selectors.end());
  }
  const CachedSelectors compiled = selectors_.compile(selectors);
  for (PoolDevice& device : pool.devices) {
    const auto selects = [&](const auto& selector) {
      if (selector->test(device) == cel::Answer::Kind::NotModelled) {
        pool.unmodelled = concat(describe(rule), ": CEL is not modelled: ", selector->answer(device).text);
      }
      return selector->test(device) == cel::Answer::Kind::Yes;
    };
    if (allows(wanted.device, device.id.device) && std::all_of(compiled.begin(), compiled.end(), selects)) {
      device.taints.push_back({rule.spec.taint, &rule});
    }
  }
}

}  // namespace ksched
