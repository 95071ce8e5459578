#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "api/object.h"

namespace ksched::api {

// A core Event, or one of events.k8s.io under the core names.
struct Event : ObjectOf<Event> {
  static constexpr Kind kKind{"v1", "Event", "events", true};

  struct Reference {
    Symbol kind;
    Symbol ns;
    Symbol name;
    Symbol uid;
  };

  Reference involvedObject;
  Symbol reason;
  std::string message;  // only of FailedScheduling: others may quote what an application logged
  std::optional<Time> eventTime;
  std::optional<Time> lastTimestamp;
  std::optional<Time> lastObservedTime;  // series.lastObservedTime

  bool isFailedScheduling() const { return reason == "FailedScheduling"; }
  std::optional<Time> lastSeen() const {
    const std::optional<Time> latest = std::max({eventTime, lastTimestamp, lastObservedTime});
    return latest ? latest : metadata.creationTimestamp;
  }
};

}  // namespace ksched::api
