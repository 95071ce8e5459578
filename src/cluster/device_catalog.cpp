#include "cluster/device_catalog.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "cluster/slice_directory.h"
#include "release/behaviour.h"

namespace ksched {
namespace {

// Each keeps a byte for every device.
constexpr std::size_t kMostCachedSelectors = 512;

bool bindsLate(const DevicePool* pool) {
  return std::any_of(pool->devices.begin(), pool->devices.end(),
                     [](const PoolDevice& device) { return !device.spec->bindingConditions.empty(); });
}

SliceIndexes united(const SliceIndexes& a, const SliceIndexes& b) {
  SliceIndexes both;
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

// The allocator's order, which a PoolShelf gets from that of its slices.
bool isTriedBefore(const DevicePool* a, const DevicePool* b) {
  return std::tuple(bindsLate(a), a->driver.text(), a->name.text()) <
         std::tuple(bindsLate(b), b->driver.text(), b->name.text());
}

class SelectorCache {
 public:
  CachedSelectors compile(const std::vector<api::DeviceSelector>& selectors) {
    if (selectors_.size() > kMostCachedSelectors) {
      std::erase_if(selectors_, [](const auto& entry) { return entry.second.use_count() == 1; });
    }
    CachedSelectors compiled;
    for (const api::DeviceSelector& selector : selectors) {
      auto& known = selectors_[selector.expression];
      if (!known) known = std::make_shared<CachedSelector>(selector.expression);
      compiled.push_back(known);
    }
    return compiled;
  }

 private:
  std::unordered_map<Symbol, std::shared_ptr<const CachedSelector>> selectors_;
};

// The pools that some slices make up. It has all the slices of each.
class PoolShelf {
 public:
  PoolShelf(const Cluster& cluster, SliceDirectory slices, SelectorCache& selectors)
      : cluster_(cluster), release_(cluster.release()), slices_(std::move(slices)), selectors_(selectors) {
    if (release_.has(release::Behaviour::DeviceTaintRules)) rules_ = cluster.all<api::DeviceTaintRule>();
    for (std::uint32_t index = 0; index < slices_.size(); ++index) {
      if (index > 0 && slices_.samePool(index - 1, index)) continue;
      const SliceIndexes counters = ubiquitousSlices(index);
      const DevicePool* pool = counters.empty() ? nullptr : poolFrom(counters);
      if (pool != nullptr && pool->flawed()) flawedEverywhere_.push_back(counters.front());
    }
  }

  const SliceDirectory& slices() const { return slices_; }
  bool hasRules() const { return !rules_.empty(); }
  void forget(NodeId node) {
    if (node.index() < byNode_.size()) byNode_[node.index()] = nullptr;
  }

  const NodePools& poolsOn(NodeId node) {
    if (node.index() >= byNode_.size()) byNode_.resize(cluster_.nodeSlots());
    const NodePools*& known = byNode_[node.index()];
    if (known == nullptr) {
      const auto [entry, isNew] = views_.try_emplace(united(slices_.reaching(cluster_.node(node)), flawedEverywhere_));
      if (isNew) entry->second = gather(entry->first);
      known = &entry->second;
    }
    return *known;
  }

 private:
  // Some releases show every node the counters of every pool. Unless the pool is flawed, that matters only to nodes
  // which have its devices.
  SliceIndexes ubiquitousSlices(std::uint32_t member) const {
    if (!release_.has(release::Behaviour::CounterSlicesReachEveryNode) ||
        !release_.has(release::Behaviour::PartitionableDevices)) {
      return {};
    }
    SliceIndexes found = slices_.poolOf(member);
    std::erase_if(found, [&](std::uint32_t index) { return slices_[index].spec->sharedCounters.empty(); });
    return found;
  }

  NodePools gather(const SliceIndexes& reaching) {
    NodePools view;
    for (auto first = reaching.begin(); first != reaching.end();) {
      const auto last =
          std::find_if(first, reaching.end(), [&](std::uint32_t index) { return !slices_.samePool(index, *first); });
      if (const DevicePool* pool = poolFrom(united({first, last}, ubiquitousSlices(*first))))
        view.pools.push_back(pool);
      first = last;
    }
    std::stable_partition(view.pools.begin(), view.pools.end(),
                          [](const DevicePool* pool) { return !bindsLate(pool); });
    view.reachVariesByDevice = std::any_of(reaching.begin(), reaching.end(), [&](std::uint32_t index) {
      return slices_[index].spec->perDeviceNodeSelection;
    });
    return view;
  }

  // Null if a newer generation has replaced all these slices of one pool.
  const DevicePool* poolFrom(const SliceIndexes& visible) {
    const auto [entry, isNew] = pools_.try_emplace(visible);
    if (isNew) entry->second = buildPool(visible);
    return entry->second.get();
  }

  std::unique_ptr<DevicePool> buildPool(const SliceIndexes& visible) {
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

  void applyRule(const api::DeviceTaintRule& rule, DevicePool& pool) {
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

  const Cluster& cluster_;
  const release::Release& release_;
  SliceDirectory slices_;
  SelectorCache& selectors_;
  std::vector<const api::DeviceTaintRule*> rules_;
  SliceIndexes flawedEverywhere_;
  std::map<SliceIndexes, std::unique_ptr<DevicePool>> pools_;
  std::map<SliceIndexes, NodePools> views_;
  std::vector<const NodePools*> byNode_;
};

}  // namespace

cel::Answer::Kind CachedSelector::test(const PoolDevice& device) const {
  if (device.number >= kinds_.size()) kinds_.resize(device.number + 1);
  std::uint8_t& known = kinds_[device.number];
  if (known == 0) known = static_cast<std::uint8_t>(answer(device).kind) + 1;
  return static_cast<cel::Answer::Kind>(known - 1);
}

// Pools that came later, such as those of a new node, lie on a shelf of their own. They come and go without the loss of
// what is known about the others.
class DeviceCatalog::Contents {
 public:
  explicit Contents(const Cluster& cluster)
      : cluster_(cluster),
        first_(cluster, {cluster.all<api::ResourceSlice>(), 0, cluster.release()}, selectors_),
        nextDevice_(first_.slices().nextDevice()) {}

  SelectorCache& selectors() { return selectors_; }

  // False if the contents must be made anew.
  bool follow(const Change& change) {
    if (change.is<api::ResourceSlice>()) {
      return replaceSlice(api::as<api::ResourceSlice>(change.before), api::as<api::ResourceSlice>(change.after));
    }
    if (change.is<api::Node>()) {
      first_.forget(change.node);
      if (later_) later_->forget(change.node);
    }
    return !change.is<api::DeviceTaintRule>() && !(change.is<api::DeviceClass>() && first_.hasRules());
  }

  const NodePools& poolsOn(NodeId node) {
    const NodePools& first = first_.poolsOn(node);
    if (laterSlices_.empty()) return first;
    const NodePools& later = laterShelf().poolsOn(node);
    if (later.pools.empty() && !later.reachVariesByDevice) return first;
    const auto [entry, isNew] = merged_.try_emplace({&first, &later});
    if (isNew) {
      std::merge(first.pools.begin(), first.pools.end(), later.pools.begin(), later.pools.end(),
                 std::back_inserter(entry->second.pools), isTriedBefore);
      entry->second.reachVariesByDevice = first.reachVariesByDevice || later.reachVariesByDevice;
    }
    return entry->second;
  }

 private:
  bool replaceSlice(const api::ResourceSlice* before, const api::ResourceSlice* after) {
    // Each later shelf numbers its devices anew. Once that has cost as much as the first shelf, all starts over.
    if (nextDevice_ > 2 * first_.slices().nextDevice()) return false;
    for (const api::ResourceSlice* slice : {before, after}) {
      if (slice != nullptr && first_.slices().hasPoolOf(slice->spec)) return false;
    }
    if (before != nullptr) laterSlices_.erase(before->key());
    if (after != nullptr) laterSlices_[after->key()] = after;
    merged_.clear();
    later_.reset();
    return true;
  }

  PoolShelf& laterShelf() {
    if (later_) return *later_;
    std::vector<const api::ResourceSlice*> slices;
    slices.reserve(laterSlices_.size());
    for (const auto& entry : laterSlices_) slices.push_back(entry.second);
    later_ = std::make_unique<PoolShelf>(cluster_, SliceDirectory(slices, nextDevice_, cluster_.release()), selectors_);
    nextDevice_ = later_->slices().nextDevice();
    return *later_;
  }

  const Cluster& cluster_;
  SelectorCache selectors_;
  PoolShelf first_;
  std::uint32_t nextDevice_;
  std::map<api::NamespacedName, const api::ResourceSlice*, api::ByKey> laterSlices_;
  std::unique_ptr<PoolShelf> later_;  // null when stale
  std::map<std::pair<const NodePools*, const NodePools*>, NodePools> merged_;
};

DeviceCatalog::DeviceCatalog(const Cluster& cluster) : cluster_(cluster) {}
DeviceCatalog::~DeviceCatalog() = default;

void DeviceCatalog::update(const Change& change) {
  if (contents_ && !contents_->follow(change)) contents_.reset();
}

const NodePools& DeviceCatalog::poolsOn(NodeId node) const { return contents().poolsOn(node); }

CachedSelectors DeviceCatalog::compile(const std::vector<api::DeviceSelector>& selectors) const {
  return contents().selectors().compile(selectors);
}

DeviceCatalog::Contents& DeviceCatalog::contents() const {
  if (!contents_) contents_ = std::make_unique<Contents>(cluster_);
  return *contents_;
}

}  // namespace ksched
