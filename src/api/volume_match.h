#pragma once

#include <cstdint>

#include "api/storage.h"

// Which volumes a claim of their class can be bound to, by the scheduler or by the volume controller.
namespace ksched::api {

enum class Misfit : std::uint8_t {
  None,
  Terminating,
  TooSmall,
  VolumeMode,
  AttributesClass,
  // Not asked of a volume that is reserved for the claim.
  AccessMode,
  Selector,
  NotAvailable,
};

// The first that applies, in the order above.
Misfit misfitOf(const PersistentVolume& volume, const PersistentVolumeClaim& claim);

// All that is asked of a volume which is reserved for the claim.
bool canHold(const PersistentVolume& volume, const PersistentVolumeClaim& claim);
// For a volume that is reserved for nobody.
bool suits(const PersistentVolume& volume, const PersistentVolumeClaim& claim);

}  // namespace ksched::api
