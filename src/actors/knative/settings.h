#pragma once

#include <cstdint>
#include <string_view>

#include "api/snapshot.h"
#include "api/vpod.h"

namespace ksched::knative {

// With their defaults.
inline api::VPodAlgorithm algorithmOf(const api::VPodScheduler::Spec& spec) {
  return spec.algorithm.value_or(api::VPodAlgorithm::Current);
}
inline std::int32_t podCapacityOf(const api::VPodScheduler::Spec& spec) { return spec.podCapacity.value_or(20); }

// Settings given as flags. They outrank a VPodScheduler document.
struct Overrides {
  Symbol ns;  // of the StatefulSet
  api::VPodScheduler::Spec spec;

  bool operator==(const Overrides&) const = default;
};

// The snapshot's VPodScheduler with the overrides applied. Without one, what the snapshot shows fills the gaps, and a
// warning lists what was assumed. `about`, which may be null, is the vpod whose scheduler is meant.
api::VPodScheduler resolveSettings(const api::Snapshot& snapshot, const Overrides& overrides, const api::Object* about,
                                   Warnings& warnings);

// `fault`, followed by the document that would mend it, with what is known filled in.
InputError missingSetting(const api::VPodScheduler& known, std::string_view fault);

}  // namespace ksched::knative
