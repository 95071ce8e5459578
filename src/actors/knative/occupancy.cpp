#include "actors/knative/occupancy.h"

namespace ksched::knative {

Occupancy::Occupancy(const Problem& problem)
    : problem_(problem),
      free_(problem.fleet.pods().size(), problem.capacity),
      entries_(problem.vpods.size()),
      statusEntries_(problem.vpods.size()) {
  if (problem.algorithm == api::VPodAlgorithm::Current && problem.restarted) return;  // it ignores every status
  for (std::size_t vpod = 0; vpod < entries_.size(); ++vpod) {
    for (const Placement& placement : problem.vpods[vpod].status) {
      entryOf(vpod, placement).inStatus += placement.count;
      if (placement.ordinal < free_.size()) free_[placement.ordinal] -= placement.count;
    }
    statusEntries_[vpod] = entries_[vpod].size();
  }
}

std::vector<std::int64_t> Occupancy::heldByOthers(std::size_t vpod) const {
  std::vector<std::int64_t> held(free_.size());
  for (Ordinal pod = 0; pod < held.size(); ++pod) held[pod] = problem_.capacity - free_[pod];
  for (const Entry& entry : entries_[vpod]) {
    if (entry.ordinal < held.size()) held[entry.ordinal] -= entry.count();
  }
  return held;
}

void Occupancy::reserve(std::size_t vpod, const Placement& placement) {
  setReserved(entryOf(vpod, placement), placement.count);
}

void Occupancy::reserve(std::size_t vpod, const Placements& placements) {
  if (placements.empty()) release(vpod);
  for (const Placement& placement : placements) reserve(vpod, placement);
}

void Occupancy::replace(std::size_t vpod, const Placements& placements) {
  for (Entry& entry : entries_[vpod]) setReserved(entry, 0);
  for (const Placement& placement : placements) reserve(vpod, placement);
}

void Occupancy::release(std::size_t vpod) {
  for (Entry& entry : entries_[vpod]) setReserved(entry, std::nullopt);
  entries_[vpod].resize(statusEntries_[vpod]);
}

Occupancy::Entry& Occupancy::entryOf(std::size_t vpod, const Placement& placement) {
  for (Entry& entry : entries_[vpod]) {
    if (entry.pod == placement.pod) return entry;
  }
  return entries_[vpod].emplace_back(Entry{placement.pod, placement.ordinal});
}

void Occupancy::setReserved(Entry& entry, std::optional<std::int64_t> count) {
  const std::int64_t before = entry.count();
  entry.reserved = count;
  if (entry.ordinal < free_.size()) free_[entry.ordinal] += before - entry.count();
}

}  // namespace ksched::knative
