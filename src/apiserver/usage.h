#pragma once

#include "api/pod.h"
#include "release/release.h"

namespace ksched::apiserver {

// A pod's total requests and limits, overhead included.
api::ResourceRequirements totalsOf(const api::Pod& pod, const release::Release& release);

// What the containers request and limit together, without pod-level requests and overhead.
api::ResourceRequirements containerTotals(const api::PodSpec& spec, const release::Release& release);

}  // namespace ksched::apiserver
