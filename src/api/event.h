#pragma once

#include <algorithm>
#include <array>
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
  std::string message;  // only if isKept(): others may quote what an application logged
  Symbol source;        // source.component
  std::optional<Time> eventTime;
  std::optional<Time> lastTimestamp;
  std::optional<Time> lastObservedTime;  // series.lastObservedTime

  // kube-scheduler's own, or that of a scheduler like it.
  bool isFailedScheduling() const { return reason == "FailedScheduling" && source != "karpenter"; }
  // From the programs that make pods, nodes and volumes.
  bool isKept() const {
    constexpr std::array<std::string_view, 12> kReasons{"FailedScheduling",
                                                        "FailedCreate",
                                                        "NotTriggerScaleUp",
                                                        "TriggeredScaleUp",
                                                        "FailedScaleUp",
                                                        "Nominated",
                                                        "InsufficientCapacityError",
                                                        "NoCompatibleInstanceTypes",
                                                        "ProvisioningFailed",
                                                        "ExternalProvisioning",
                                                        "FailedBinding",
                                                        "Unschedulable"};
    return std::find(kReasons.begin(), kReasons.end(), reason.text()) != kReasons.end();
  }
  std::optional<Time> lastSeen() const {
    const std::optional<Time> latest = std::max({eventTime, lastTimestamp, lastObservedTime});
    return latest ? latest : metadata.creationTimestamp;
  }
};

}  // namespace ksched::api
