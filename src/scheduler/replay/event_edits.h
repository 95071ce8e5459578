#pragma once

#include <cstddef>
#include <optional>
#include <unordered_set>

#include "api/timeline.h"
#include "cluster/cluster.h"
#include "queue/journal.h"

namespace ksched::scheduler {

// Turns the events of a Timeline into Edits of the cluster as it is when they fall due.
class EventEdits {
 public:
  EventEdits(const Cluster& cluster, const queue::Journal& journal, bool watched)
      : cluster_(cluster), journal_(journal), watched_(watched) {}

  // Nothing for an event that has no bearing on scheduling. Throws InputError for one that cannot happen.
  std::optional<Edit> of(const api::TimelineEvent& event, std::size_t number);

 private:
  std::optional<Edit> ofWatched(const api::TimelineEvent& event, const api::ObjectPtr& current);
  bool wasEvicted(const api::TimelineEvent& event);

  const Cluster& cluster_;
  const queue::Journal& journal_;
  const bool watched_;
  std::unordered_set<api::NamespacedName> evicted_;  // by the replay, and not yet deleted by an event
  std::size_t changesSeen_ = 0;
};

}  // namespace ksched::scheduler
