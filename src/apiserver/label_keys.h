#pragma once

#include <vector>

#include "api/pod.h"
#include "release/release.h"

namespace ksched::apiserver {

// Writes the pod's values for matchLabelKeys and mismatchLabelKeys into the selectors.
void mergeLabelKeys(api::Pod& pod, const release::Release& release);
// Whether that wrote `test`, for a pod with `labels`. The API server refuses a new pod that has it already.
bool isMergedMatch(const api::Requirement& test, const std::vector<Symbol>& matchLabelKeys, const api::Labels& labels);
// Makes the copy of an admitted pod one that can be admitted again.
void avoidSecondMerge(api::Pod& pod);

}  // namespace ksched::apiserver
