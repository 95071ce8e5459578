#pragma once

#include <cstdint>
#include <string_view>

#include "api/object.h"
#include "api/vpod.h"
#include "base/input_error.h"
#include "base/warning.h"
#include "cluster/cluster.h"

namespace ksched::knative {

// With their defaults.
inline api::VPodAlgorithm algorithmOf(const api::VPodScheduler::Spec& spec) {
  return spec.algorithm.value_or(api::VPodAlgorithm::Current);
}
inline std::int32_t podCapacityOf(const api::VPodScheduler::Spec& spec) { return spec.podCapacity.value_or(20); }

using Overrides = api::VPodOverrides;

// The snapshot's VPodScheduler with the overrides applied. Without one, what the snapshot shows fills the gaps, and a
// warning lists what was assumed. `about`, which may be null, is the vpod whose scheduler is meant.
api::VPodScheduler resolveSettings(const Cluster& cluster, const Overrides& overrides, const api::Object* about,
                                   Warnings& warnings);

// `fault`, followed by the document that would mend it, with what is known filled in.
InputError missingSetting(const api::VPodScheduler& known, std::string_view fault);

}  // namespace ksched::knative
