#pragma once

#include "api/storage.h"

// Which volumes a claim of their class can be bound to, by the scheduler or by the volume controller.
namespace ksched::api {

// All that is asked of a volume which is reserved for the claim.
bool canHold(const PersistentVolume& volume, const PersistentVolumeClaim& claim);
// For a volume that is reserved for nobody.
bool suits(const PersistentVolume& volume, const PersistentVolumeClaim& claim);

}  // namespace ksched::api
