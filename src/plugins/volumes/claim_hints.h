#pragma once

#include <algorithm>

#include "api/storage.h"
#include "framework/hints.h"

// What the hints of the volume plugins share.
namespace ksched::plugins {

template <class Test>
bool anyVolume(const api::Pod& pod, Test test) {
  return std::any_of(pod.spec.volumes.begin(), pod.spec.volumes.end(), test);
}

// The claim that changed is one of the pod's, named or ephemeral.
inline bool usesTheClaim(const Offer& offer) {
  const api::NamespacedName claim = offer.change.object()->key();
  return claim.ns == offer.pod.metadata.ns && anyVolume(offer.pod, [&](const api::Volume& volume) {
           return api::claimNameOf(offer.pod, volume) == claim.name;
         });
}

// The same, for the hints that overlook ephemeral volumes.
inline bool namesTheClaim(const Offer& offer) {
  const api::NamespacedName claim = offer.change.object()->key();
  return claim.ns == offer.pod.metadata.ns &&
         anyVolume(offer.pod, [&](const api::Volume& volume) { return volume.claimName == claim.name; });
}

}  // namespace ksched::plugins
