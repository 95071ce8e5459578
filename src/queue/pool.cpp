#include "queue/pool.h"

#include <algorithm>

namespace ksched::queue {

void Pool::insert(Entry& entry) {
  Group& group = groupOf(entry);
  Cohort& cohort = group.cohorts[entry.shape];
  entry.group = group.index;
  entry.position = cohort.size();
  cohort.push_back(&entry);
  ++size_;
}

void Pool::erase(const Entry& entry) {
  auto& cohorts = groups_[entry.group].cohorts;
  const auto found = cohorts.find(entry.shape);
  Cohort& cohort = found->second;
  cohort[entry.position] = cohort.back();
  cohort.back()->position = entry.position;
  cohort.pop_back();
  if (cohort.empty()) cohorts.erase(found);
  --size_;
}

std::vector<PodId> Pool::pods() const {
  std::vector<const Entry*> entries;
  for (const Group& group : groups_) {
    for (const auto& [shape, cohort] : group.cohorts) entries.insert(entries.end(), cohort.begin(), cohort.end());
  }
  std::sort(entries.begin(), entries.end(),
            [](const Entry* a, const Entry* b) { return a->queued.firstQueued < b->queued.firstQueued; });
  std::vector<PodId> ids;
  ids.reserve(entries.size());
  for (const Entry* entry : entries) ids.push_back(entry->id());
  return ids;
}

Pool::Group& Pool::groupOf(const Entry& entry) {
  for (Group& group : groups_) {
    if (group.profile == entry.profile && group.gatedBy == entry.gatedBy && group.rejectors == entry.rejectors) {
      return group;
    }
  }
  groups_.push_back({static_cast<std::uint32_t>(groups_.size()), entry.profile, entry.rejectors, entry.gatedBy});
  return groups_.back();
}

}  // namespace ksched::queue
