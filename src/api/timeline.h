#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/object.h"
#include "base/warning.h"

namespace ksched::api {

struct TimelineEvent {
  enum class Type : std::uint8_t { Create, Update, Delete };

  Duration at;
  Type type = Type::Create;
  const Kind* kind = nullptr;  // null for a kind that scheduling does not read
  Symbol kindName;
  NamespacedName key;
  ObjectPtr object;                               // of a creation, and of an update that was watched
  std::function<ObjectPtr(const Object&)> patch;  // of any other update
  // The update changes a part of a pod's spec or metadata that our structs may leave out. The queue reacts to that too.
  bool changesUnread = false;
  Origin origin;
};

// Changes to a cluster, in order of time.
struct Timeline {
  std::vector<TimelineEvent> events;
  Duration until;
  // Recorded from a real cluster. Such events state what the objects became, whatever the snapshot holds.
  bool watched = false;
  std::optional<Time> start;  // the real time of 0s, if the events give one
  Warnings warnings;
};

}  // namespace ksched::api
