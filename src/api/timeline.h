#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "api/object.h"
#include "base/warning.h"

namespace ksched::api {

constexpr Duration kLongestTimeline = minutes(20LL * 365 * 24 * 60);

struct TimelineEvent {
  enum class Type : std::uint8_t { Create, Update, Delete };

  Duration at;
  Type type = Type::Create;
  const Kind* kind = nullptr;  // null for a kind that scheduling does not read
  Symbol kindName;
  NamespacedName key;
  ObjectPtr object;                               // of a creation, and of an update that was watched
  std::function<ObjectPtr(const Object&)> patch;  // of any other update
  bool changesAnnotations = false;                // a snapshot keeps too few of a pod's to tell
  Origin origin;
};

// Changes to a cluster, in order of time.
struct Timeline {
  std::vector<TimelineEvent> events;
  Duration until;
  // Recorded from a real cluster. Such events state what the objects became, whatever the snapshot holds.
  bool watched = false;
  std::vector<ObjectPtr> listed;  // what a watch found when it began; they replace the snapshot's
  std::optional<Time> start;      // the real time of 0s, if the events give one
  Warnings warnings;
};

}  // namespace ksched::api
