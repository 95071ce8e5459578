#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "actors/knative/problem.h"

namespace ksched::knative {

// What every vpod holds on every pod: its status, overlaid with its reservations. The real scheduler adds that up anew
// for each vreplica; here the sums follow each change.
class Occupancy {
 public:
  struct Entry {
    Symbol pod;
    Ordinal ordinal = 0;
    std::int64_t inStatus = 0;
    std::optional<std::int64_t> reserved;

    std::int64_t count() const { return reserved.value_or(inStatus); }
  };

  explicit Occupancy(const Problem& problem);

  // By ordinal, for the pods of the fleet; negative where a pod is overcommitted.
  const std::vector<std::int64_t>& free() const { return free_; }
  // An entry stays when its count falls to 0.
  const std::vector<Entry>& entries(std::size_t vpod) const { return entries_[vpod]; }
  // By ordinal, what all other vpods hold.
  std::vector<std::int64_t> heldByOthers(std::size_t vpod) const;

  void reserve(std::size_t vpod, const Placement& placement);
  // Keeps the reservations on pods that are not listed; but an empty list releases them all.
  void reserve(std::size_t vpod, const Placements& placements);
  // Also reserves 0 on the pods that are not listed.
  void replace(std::size_t vpod, const Placements& placements);
  // Leaves the vpod with its status.
  void release(std::size_t vpod);

 private:
  Entry& entryOf(std::size_t vpod, const Placement& placement);
  void setReserved(Entry& entry, std::optional<std::int64_t> count);

  const Problem& problem_;
  std::vector<std::int64_t> free_;
  std::vector<std::vector<Entry>> entries_;  // those of the status come first
  std::vector<std::size_t> statusEntries_;
};

}  // namespace ksched::knative
