#include "apiserver/volume_controller.h"

#include <algorithm>
#include <utility>

#include "api/volume_match.h"
#include "base/text.h"

namespace ksched::apiserver {
namespace {

void bindTo(api::PersistentVolume volume, api::PersistentVolumeClaim& claim, Store& store) {
  claim.spec.volumeName = volume.metadata.name;
  claim.metadata.annotations.edit()[api::kBindCompletedAnnotation] = Symbol("yes");
  claim.status.phase = volume.status.phase = Symbol("Bound");
  volume.spec.claimRef = {claim.metadata.ns, claim.metadata.name, claim.metadata.uid};
  store.putCopy(std::move(volume));
}

api::PersistentVolume provisionedLike(const api::PersistentVolume& other, const api::PersistentVolumeClaim& claim) {
  api::PersistentVolume volume;
  volume.metadata.name = Symbol(concat("new-", claim.metadata.ns, '-', claim.metadata.name));
  volume.stored = false;
  volume.spec = {.capacity = claim.spec.resources.requests,
                 .accessModes = claim.spec.accessModes,
                 .storageClassName = claim.className(),
                 .csiDriver = other.spec.csiDriver,
                 .csiVolumeHandle = volume.metadata.name};
  return volume;
}

}  // namespace

VolumeController::VolumeController(const std::vector<api::ObjectPtr>& objects) {
  for (const api::ObjectPtr& object : objects) {
    const auto* volume = api::as<api::PersistentVolume>(object);
    if (volume == nullptr) continue;
    ClassVolumes& volumes = classes_[volume->className()];
    if (volume->status.phase == "Available") volumes.unbound.push_back(volume);
    if (volume->status.phase != "Bound") continue;
    volumes.bound = volume;
    volumes.tiedToNodes = volumes.tiedToNodes || volume->spec.nodeAffinity;
  }
  for (auto& [name, volumes] : classes_) {
    std::stable_sort(volumes.unbound.begin(), volumes.unbound.end(),
                     [](const auto* a, const auto* b) { return a->size() < b->size(); });
  }
}

const api::PersistentVolume* VolumeController::takeVolume(ClassVolumes& volumes,
                                                          const api::PersistentVolumeClaim& claim) {
  std::vector<const api::PersistentVolume*>& all = volumes.unbound;
  auto found = std::find_if(all.begin(), all.end(), [&](const api::PersistentVolume* one) {
    if (!claim.spec.volumeName.empty()) return one->metadata.name == claim.spec.volumeName;
    return one->reservedFor(claim) && api::canHold(*one, claim);
  });
  if (found == all.end() && claim.spec.volumeName.empty()) {
    found = std::find_if(all.begin(), all.end(),
                         [&](const auto* one) { return !one->spec.claimRef && api::suits(*one, claim); });
  }
  if (found == all.end()) return nullptr;
  const api::PersistentVolume* volume = *found;
  all.erase(found);
  return volume;
}

std::optional<Warning> VolumeController::bind(api::PersistentVolumeClaim& claim, Store& store) {
  if (claim.status.phase == "Pending" || claim.bound()) return std::nullopt;
  const bool namesVolume = !claim.spec.volumeName.empty();
  const auto* storageClass = store.find<api::StorageClass>({{}, claim.className()});
  if (!namesVolume && storageClass != nullptr && storageClass->waitsForConsumer()) return std::nullopt;

  ClassVolumes& volumes = classes_[claim.className()];
  const api::PersistentVolume* volume = takeVolume(volumes, claim);
  if (namesVolume) volume = store.find<api::PersistentVolume>({{}, claim.spec.volumeName});
  if (volume != nullptr && (!volume->spec.claimRef || volume->reservedFor(claim))) bindTo(*volume, claim, store);
  if (!claim.spec.volumeName.empty() || storageClass == nullptr || !storageClass->provisions()) return std::nullopt;

  const std::string start =
      concat("StorageClass ", claim.className(), " binds new claims before their pods are scheduled");
  if (volumes.bound == nullptr) {
    return Warning{"NotModelled", start + "; no volume shows that its provisioner works, so they stay unbound"};
  }
  bindTo(provisionedLike(*volumes.bound, claim), claim, store);
  if (!volumes.tiedToNodes) return std::nullopt;
  return Warning{"NotModelled", start + ", in a place of its provisioner's choice; every node is taken to reach them"};
}

}  // namespace ksched::apiserver
