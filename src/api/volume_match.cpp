#include "api/volume_match.h"

#include <algorithm>

#include "base/lists.h"

namespace ksched::api {

bool canHold(const PersistentVolume& volume, const PersistentVolumeClaim& claim) {
  const auto modeOf = [](Symbol mode) { return mode.empty() ? "Filesystem" : mode.text(); };
  return volume.size() >= claim.request() && modeOf(volume.spec.volumeMode) == modeOf(claim.spec.volumeMode) &&
         volume.spec.volumeAttributesClassName == claim.spec.volumeAttributesClassName && !volume.terminating();
}

bool suits(const PersistentVolume& volume, const PersistentVolumeClaim& claim) {
  const std::vector<Symbol>& offered = volume.spec.accessModes;
  const auto isOffered = [&](Symbol mode) { return contains(offered, mode); };
  return canHold(volume, claim) && volume.status.phase == "Available" &&
         (!claim.spec.selector || claim.spec.selector->matches(volume.labels())) &&
         std::all_of(claim.spec.accessModes.begin(), claim.spec.accessModes.end(), isOffered);
}

}  // namespace ksched::api
