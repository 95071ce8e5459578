#pragma once

#include "api/pod.h"
#include "release/release.h"

namespace ksched::admit {

// What the API server fills in before any admission plugin sees the pod.
void applyDefaults(api::PodSpec& spec, const release::Release& release);
// Five minutes on a node that is not ready or unreachable, unless the pod says otherwise.
void addDefaultTolerations(api::PodSpec& spec);
// Writes the pod's values for matchLabelKeys and mismatchLabelKeys into the selectors.
void mergeLabelKeys(api::Pod& pod, const release::Release& release);
// Takes them out of the spread constraints again. A release that does not merge them would refuse the pod.
void unmergeSpreadKeys(api::Pod& pod);

// The manifest of any other kind as it would be stored; the object itself if nothing is missing.
api::ObjectPtr withDefaults(const api::ObjectPtr& object);

}  // namespace ksched::admit
