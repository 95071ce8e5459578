#include "api/volume_match.h"

#include <algorithm>

#include "base/lists.h"

namespace ksched::api {
namespace {

std::string_view volumeModeOf(Symbol mode) { return mode.empty() ? "Filesystem" : mode.text(); }

}  // namespace

Misfit misfitOf(const PersistentVolume& volume, const PersistentVolumeClaim& claim) {
  const VolumeClaimSpec& wanted = claim.spec;
  const auto isOffered = [&](Symbol mode) { return contains(volume.spec.accessModes, mode); };
  if (volume.terminating()) return Misfit::Terminating;
  if (volume.size() < claim.request()) return Misfit::TooSmall;
  if (volumeModeOf(volume.spec.volumeMode) != volumeModeOf(wanted.volumeMode)) return Misfit::VolumeMode;
  if (volume.spec.volumeAttributesClassName != wanted.volumeAttributesClassName) return Misfit::AttributesClass;
  if (!std::all_of(wanted.accessModes.begin(), wanted.accessModes.end(), isOffered)) return Misfit::AccessMode;
  if (wanted.selector && !wanted.selector->matches(volume.labels())) return Misfit::Selector;
  return volume.status.phase == "Available" ? Misfit::None : Misfit::NotAvailable;
}

bool canHold(const PersistentVolume& volume, const PersistentVolumeClaim& claim) {
  const Misfit misfit = misfitOf(volume, claim);
  return misfit == Misfit::None || misfit > Misfit::AttributesClass;
}

bool suits(const PersistentVolume& volume, const PersistentVolumeClaim& claim) {
  return misfitOf(volume, claim) == Misfit::None;
}

}  // namespace ksched::api
