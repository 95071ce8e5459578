#pragma once

#include <optional>
#include <string_view>

#include "api/gangs.h"
#include "cluster/gangs.h"

// What the controllers of scheduler-plugins and Koordinator write to a PodGroup.
namespace ksched::plugins {

// The status at which the PodGroup's controller stops, given the stored one and the pods as they are now. Unset unless
// the gang has a PodGroup of scheduler-plugins or Koordinator.
std::optional<api::PodGroupStatus> controlledStatus(const Cluster& cluster, const Gang& gang);

// Whether scheduler-plugins wrote this phase only until v0.25.
inline bool isRetiredPhase(std::string_view phase) { return phase == "PreScheduling" || phase == "Scheduled"; }

// Null unless the gang has such a PodGroup.
const api::PodGroupStatus* storedStatus(const Gang& gang);

// What the controller of that dialect would write now.
Edits statusUpdates(const Cluster& cluster, api::Dialect dialect);

}  // namespace ksched::plugins
