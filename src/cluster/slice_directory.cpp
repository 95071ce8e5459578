#include "cluster/slice_directory.h"

#include <algorithm>

#include "base/lists.h"
#include "release/behaviour.h"

namespace ksched {
namespace {

void addSliceOnce(SliceIndexes& list, std::uint32_t index) {
  if (list.empty() || list.back() != index) list.push_back(index);
}

const api::Requirement* firstInRequirement(const std::vector<api::Requirement>& requirements) {
  const auto found = std::find_if(requirements.begin(), requirements.end(), [](const api::Requirement& requirement) {
    return requirement.op == api::SelectorOperator::In;
  });
  return found != requirements.end() ? &*found : nullptr;
}

bool sliceReaches(const api::ResourceSliceSpec& slice, const api::Node& node) {
  if (!slice.perDeviceNodeSelection) return slice.reach.includes(node.metadata.name, node.labels());
  return std::any_of(slice.devices.begin(), slice.devices.end(), [&](const api::Device& device) {
    return device.reach.includes(node.metadata.name, node.labels());
  });
}

bool byPool(const NumberedSlice& a, const NumberedSlice& b) {
  if (a.spec->driver != b.spec->driver) return ByText()(a.spec->driver, b.spec->driver);
  return ByText()(a.spec->pool.name, b.spec->pool.name);
}

}  // namespace

SliceDirectory::SliceDirectory(const std::vector<const api::ResourceSlice*>& slices, std::uint32_t firstDevice,
                               const release::Release& release)
    : nextDevice_(firstDevice) {
  for (const api::ResourceSlice* slice : slices) {
    slices_.push_back({&slice->spec, nextDevice_});
    nextDevice_ += static_cast<std::uint32_t>(slice->spec.devices.size());
  }
  std::stable_sort(slices_.begin(), slices_.end(), byPool);

  const bool partitionable = release.has(release::Behaviour::PartitionableDevices);
  const bool countersHaveOwnSlices = release.has(release::Behaviour::DevicePoolsSpanNodes);
  for (std::uint32_t index = 0; index < size(); ++index) {
    const api::ResourceSliceSpec& slice = *slices_[index].spec;
    if (!partitionable && (slice.perDeviceNodeSelection || (countersHaveOwnSlices && !slice.sharedCounters.empty()))) {
      continue;
    }
    if (!slice.perDeviceNodeSelection) {
      file(index, slice.reach);
      continue;
    }
    for (const api::Device& device : slice.devices) file(index, device.reach);
  }
}

void SliceDirectory::file(std::uint32_t index, const api::NodeReach& reach) {
  if (!reach.nodeName.empty()) return addSliceOnce(byNodeName_[reach.nodeName], index);
  if (reach.allNodes) return addSliceOnce(anywhere_, index);
  for (const api::NodeSelectorTerm& term : reach.nodeSelector->nodeSelectorTerms) {
    if (const api::Requirement* names = firstInRequirement(term.matchFields)) {
      for (const Symbol name : names->values) addSliceOnce(byNodeName_[name], index);
    } else if (const api::Requirement* label = firstInRequirement(term.matchExpressions)) {
      for (const Symbol value : label->values) addSliceOnce(byLabel_[label->key][value], index);
    } else {
      addSliceOnce(anywhere_, index);
    }
  }
}

SliceIndexes SliceDirectory::reaching(const api::Node& node) const {
  SliceIndexes found = anywhere_;
  const auto add = [&found](const std::unordered_map<Symbol, SliceIndexes>& shelf, Symbol key) {
    const auto filed = shelf.find(key);
    if (filed != shelf.end()) found.insert(found.end(), filed->second.begin(), filed->second.end());
  };
  add(byNodeName_, node.metadata.name);
  for (const auto& [key, value] : node.labels()) {
    if (const auto shelf = byLabel_.find(key); shelf != byLabel_.end()) add(shelf->second, value);
  }
  sortUnique(found);
  std::erase_if(found, [&](std::uint32_t index) { return !sliceReaches(*slices_[index].spec, node); });
  return found;
}

SliceIndexes SliceDirectory::poolOf(std::uint32_t index) const {
  std::uint32_t next = index;
  while (next > 0 && samePool(next - 1, index)) --next;
  SliceIndexes pool;
  while (next < size() && samePool(next, index)) pool.push_back(next++);
  return pool;
}

bool SliceDirectory::samePool(std::uint32_t a, std::uint32_t b) const {
  return slices_[a].spec->driver == slices_[b].spec->driver && slices_[a].spec->pool.name == slices_[b].spec->pool.name;
}

bool SliceDirectory::hasPoolOf(const api::ResourceSliceSpec& slice) const {
  return std::binary_search(slices_.begin(), slices_.end(), NumberedSlice{&slice, 0}, byPool);
}

}  // namespace ksched
