#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "api/node.h"
#include "cluster/device_pool.h"

namespace ksched {

// Indexes into a SliceDirectory, ascending: by driver, pool and name.
using SliceIndexes = std::vector<std::uint32_t>;

// Finds the slices of a node or a pool without a pass over all of them.
class SliceDirectory {
 public:
  // `slices` are in the order of their names. Their devices are numbered from `firstDevice`.
  SliceDirectory(const std::vector<const api::ResourceSlice*>& slices, std::uint32_t firstDevice,
                 const release::Release& release);

  const NumberedSlice& operator[](std::uint32_t index) const { return slices_[index]; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(slices_.size()); }
  // The first number that none of its devices has.
  std::uint32_t nextDevice() const { return nextDevice_; }

  // Less those that need a feature which is off.
  SliceIndexes reaching(const api::Node& node) const;
  // All slices with the driver and pool of this one.
  SliceIndexes poolOf(std::uint32_t index) const;
  bool samePool(std::uint32_t a, std::uint32_t b) const;
  bool hasPoolOf(const api::ResourceSliceSpec& slice) const;

 private:
  void file(std::uint32_t index, const api::NodeReach& reach);

  std::vector<NumberedSlice> slices_;
  std::uint32_t nextDevice_;
  // Each slice is filed under something that all its nodes have.
  std::unordered_map<Symbol, SliceIndexes> byNodeName_;
  std::unordered_map<Symbol, std::unordered_map<Symbol, SliceIndexes>> byLabel_;
  SliceIndexes anywhere_;
};

}  // namespace ksched
