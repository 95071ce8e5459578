#include "cluster/device_catalog.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

namespace ksched {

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
  bool follow(const Delta& change) {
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

void DeviceCatalog::update(const Delta& change) {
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
