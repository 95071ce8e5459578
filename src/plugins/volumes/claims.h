#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "api/storage.h"
#include "outcome/status.h"

namespace ksched::plugins {

// As the API server words it: persistentvolumeclaim "data" not found.
inline Status notFoundStatus(std::string_view resource, Symbol name) {
  return {Code::UnschedulableAndUnresolvable, concat(resource, ' ', goQuoted(name.text()), " not found")};
}

inline Status claimNotFound(Symbol name) { return notFoundStatus("persistentvolumeclaim", name); }

// Whether the volume is ephemeral, and the claim of its name was not made for this pod.
inline bool isForeignClaim(const api::Pod& pod, const api::Volume& volume, const api::PersistentVolumeClaim& claim) {
  return volume.ephemeral.isSet() && !claim.isControlledBy(pod);
}

inline std::string foreignClaimText(const api::Pod& pod, const api::PersistentVolumeClaim& claim) {
  return concat("PVC ", toString(claim.key()), " was not created for pod ", toString(pod.key()), " (pod is not owner)");
}

// Why a pod cannot use the claim of one of its volumes, on any node.
enum class ClaimFault : std::uint8_t { None, Missing, Lost, Terminating, Foreign };

// The first that applies. `claim` is null if there is none of that name.
inline ClaimFault faultOfClaim(const api::Pod& pod, const api::Volume& volume,
                               const api::PersistentVolumeClaim* claim) {
  if (claim == nullptr) return ClaimFault::Missing;
  if (claim->status.phase == "Lost") return ClaimFault::Lost;
  if (claim->terminating()) return ClaimFault::Terminating;
  return isForeignClaim(pod, volume, *claim) ? ClaimFault::Foreign : ClaimFault::None;
}

}  // namespace ksched::plugins
