#pragma once

#include <string>
#include <string_view>

#include "api/storage.h"
#include "outcome/status.h"

namespace ksched::plugins {

// As the API server words it: persistentvolumeclaim "data" not found.
inline Status notFoundStatus(std::string_view resource, Symbol name) {
  return {Code::UnschedulableAndUnresolvable, concat(resource, ' ', goQuoted(name.text()), " not found")};
}

// Empty if the claim of an ephemeral volume was made for this pod.
inline std::string ownershipError(const api::Pod& pod, const api::PersistentVolumeClaim& claim) {
  const api::OwnerReference* owner = claim.metadata.controller();
  if (owner != nullptr && owner->uid == pod.metadata.uid) return "";
  return concat("PVC ", toString(claim.key()), " was not created for pod ", toString(pod.key()), " (pod is not owner)");
}

}  // namespace ksched::plugins
