#include "apiserver/volume_controller.h"

#include <algorithm>
#include <utility>

#include "api/volume_match.h"
#include "base/maps.h"
#include "base/text.h"
#include "cluster/storage_index.h"

namespace ksched::apiserver {
namespace {

void bindTo(api::PersistentVolume volume, api::PersistentVolumeClaim& claim, Cluster& cluster) {
  claim.spec.volumeName = volume.metadata.name;
  claim.metadata.annotations.edit()[api::kBindCompletedAnnotation] = Symbol("yes");
  claim.status.phase = volume.status.phase = Symbol("Bound");
  volume.spec.claimRef = {claim.metadata.ns, claim.metadata.name, claim.metadata.uid};
  cluster.apply(put(std::move(volume)));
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

class VolumesByClass final : public Index {
 public:
  struct Volumes {
    StorageIndex::Volumes available;               // smallest first
    const api::PersistentVolume* bound = nullptr;  // one that shows the provisioner at work
    bool tiedToNodes = false;                      // some bound one is
  };

  explicit VolumesByClass(const Cluster& cluster) {
    for (const api::ObjectPtr& object : cluster.initialObjects()) {
      const auto* volume = api::as<api::PersistentVolume>(object);
      if (volume == nullptr || volume->status.phase != "Bound") continue;
      Volumes& volumes = classes_[volume->className()];
      volumes.bound = volume;
      volumes.tiedToNodes = volumes.tiedToNodes || volume->spec.nodeAffinity;
    }
    for (const auto* volume : cluster.all<api::PersistentVolume>()) file(volume);
  }

  void update(const Delta& change) override {
    if (const auto* before = api::as<api::PersistentVolume>(change.before))
      classes_[before->className()].available.erase(before);
    if (const auto* after = api::as<api::PersistentVolume>(change.after)) file(after);
  }

  const Volumes& of(Symbol className) const { return entryOrEmpty(classes_, className); }

 private:
  void file(const api::PersistentVolume* volume) {
    if (volume->status.phase == "Available") classes_[volume->className()].available.insert(volume);
  }

  std::unordered_map<Symbol, Volumes> classes_;
};

const api::PersistentVolume* volumeFor(const StorageIndex::Volumes& available,
                                       const api::PersistentVolumeClaim& claim) {
  auto found = std::ranges::find_if(
      available, [&](const auto* one) { return one->reservedFor(claim) && api::canHold(*one, claim); });
  if (found == available.end()) {
    found = std::ranges::find_if(available,
                                 [&](const auto* one) { return !one->spec.claimRef && api::suits(*one, claim); });
  }
  return found != available.end() ? *found : nullptr;
}

}  // namespace

std::optional<Warning> bindAtOnce(Cluster& cluster, api::PersistentVolumeClaim& claim) {
  if (claim.status.phase == "Pending" || claim.bound()) return std::nullopt;
  const bool namesVolume = !claim.spec.volumeName.empty();
  const auto* storageClass = cluster.find<api::StorageClass>(claim.className());
  if (!namesVolume && storageClass != nullptr && storageClass->waitsForConsumer()) return std::nullopt;

  const VolumesByClass::Volumes& volumes = cluster.index<VolumesByClass>().of(claim.className());
  const auto* volume =
      namesVolume ? cluster.find<api::PersistentVolume>(claim.spec.volumeName) : volumeFor(volumes.available, claim);
  if (volume != nullptr && (!volume->spec.claimRef || volume->reservedFor(claim))) bindTo(*volume, claim, cluster);
  if (!claim.spec.volumeName.empty() || storageClass == nullptr || !storageClass->provisions()) return std::nullopt;

  const std::string start =
      concat("StorageClass ", claim.className(), " binds new claims before their pods are scheduled");
  if (volumes.bound == nullptr) {
    return Warning{"NotModelled", start + "; no volume shows that its provisioner works, so they stay unbound"};
  }
  bindTo(provisionedLike(*volumes.bound, claim), claim, cluster);
  if (!volumes.tiedToNodes) return std::nullopt;
  return Warning{"NotModelled", start + ", in a place of its provisioner's choice; every node is taken to reach them"};
}

}  // namespace ksched::apiserver
