#pragma once

#include <string>
#include <vector>

#include "api/workloads.h"
#include "release/release.h"

namespace ksched::apiserver {

using Faults = std::vector<std::string>;

// Why the API server would call the pod invalid, in its words. Only what scheduling reads is checked.
// Call mergeLabelKeys() first.
Faults validatePod(const api::Pod& pod, const release::Release& release);
// The rules that a workload's template shares with a pod. Paths start at the template.
Faults validateTemplate(const api::PodTemplate& source, const release::Release& release);

// Throws InputError for a workload that the API server would not store.
void validateWorkload(const api::Object& workload, const release::Release& release);
// The path of the field that says how many pods it runs at a time.
std::string countField(const api::Object& workload);

}  // namespace ksched::apiserver
