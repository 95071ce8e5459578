#include "plugins/volumes/attached_volumes.h"

#include "base/lists.h"
#include "plugins/volumes/claims.h"
#include "plugins/volumes/csi_migration.h"

namespace ksched::plugins {

bool AttachedVolumes::contains(Attached volume) const { return ksched::contains(volumes_, volume); }

void AttachedVolumes::add(Attached volume) {
  if (!volume.driver.empty() && !volume.handle.empty() && !contains(volume)) volumes_.push_back(volume);
}

void AttachedVolumes::addDisk(const api::Disk& disk, const api::Labels& labels) {
  const Migration* migration = migrationOf(disk.type);
  if (migration == nullptr) return;
  if (diskType_ == disk.type) add({Symbol(migration->plugin), disk.id});
  if (migrated_) add({Symbol(migration->driver), Symbol(csiHandleOf(disk, labels))});
}

void AttachedVolumes::addClaim(const api::PersistentVolumeClaim& claim) {
  if (const auto* volume = cluster_.find<api::PersistentVolume>(claim.spec.volumeName)) {
    if (!diskType_) add({volume->spec.csiDriver, volume->spec.csiVolumeHandle});
    if (volume->spec.disk.isSet()) addDisk(*volume->spec.disk, volume->labels());
    return;
  }
  // Until it has a volume, a claim stands for one of its class's provisioner.
  const Symbol className = diskType_ ? claim.spec.storageClassName.value_or(Symbol()) : claim.className();
  const auto* storageClass = cluster_.find<api::StorageClass>(className);
  if (storageClass == nullptr) return;
  const Symbol handle(concat("claim ", toString(claim.key())));
  const Migration* migration = migrationOfProvisioner(storageClass->provisioner);
  if (migration == nullptr ? !diskType_ : diskType_ == migration->type) add({storageClass->provisioner, handle});
  if (migration != nullptr && migrated_) add({Symbol(migration->driver), handle});
}

Status AttachedVolumes::addPod(const api::Pod& pod, Role role) {
  for (const api::Volume& volume : pod.spec.volumes) {
    if (volume.disk.isSet()) addDisk(*volume.disk, {});
    const Symbol name = api::claimNameOf(pod, volume);
    if (name.empty()) continue;
    const auto* claim = cluster_.find<api::PersistentVolumeClaim>(pod.metadata.ns, name);
    if (claim == nullptr) {
      if (role == Role::Resident) continue;
      return {Code::UnschedulableAndUnresolvable,
              concat("looking up PVC ", pod.metadata.ns, '/', name, ": ", claimNotFound(name).message())};
    }
    if (isForeignClaim(pod, volume, *claim)) return {Code::Error, foreignClaimText(pod, *claim)};
    addClaim(*claim);
  }
  return {};
}

}  // namespace ksched::plugins
