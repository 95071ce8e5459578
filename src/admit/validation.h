#pragma once

#include <string>
#include <vector>

#include "api/pod.h"
#include "release/release.h"

namespace ksched::admit {

// Why the API server would call the pod invalid, in its words. Only what scheduling reads is checked.
std::vector<std::string> validatePod(const api::Pod& pod, const release::Release& release);

// Throws InputError for a workload that the API server would not store.
void validateWorkload(const api::Object& workload);

}  // namespace ksched::admit
