#pragma once

#include <string>
#include <vector>

#include "api/pod.h"
#include "api/policies.h"
#include "release/release.h"

namespace ksched::apiserver {

void applyLimitRange(const api::LimitRange& range, api::PodSpec& spec);

// Each gives the range's objections, in the API server's words.
std::vector<std::string> checkLimitRange(const api::LimitRange& range, const api::Pod& pod,
                                         const release::Release& release);
std::vector<std::string> checkLimitRange(const api::LimitRange& range, const api::VolumeClaimSpec& claim);

}  // namespace ksched::apiserver
