#include "plugins/volumes/claim_hints.h"
#include "plugins/volumes/csi_migration.h"
#include "plugins/volumes/volume_limits.h"

namespace ksched::plugins {
namespace {

// The CSI driver that stands in for an inline disk, if any. Hints know two more of them than the limits count.
std::string_view driverOfInlineDisk(const api::Volume& volume) {
  if (!volume.disk.isSet()) return {};
  if (volume.disk->type == api::Disk::Type::AzureFile) return "file.csi.azure.com";
  if (volume.disk->type == api::Disk::Type::VsphereVolume) return "csi.vsphere.vmware.com";
  const Migration* migration = migrationOf(volume.disk->type);
  return migration != nullptr ? migration->driver : std::string_view();
}

bool deletedPodHadAttachments(const Offer& offer) {
  return anyVolume(offer.object<api::Pod>(), [](const api::Volume& volume) {
    return !volume.claimName.empty() || volume.ephemeral.isSet() || !driverOfInlineDisk(volume).empty();
  });
}

bool detachedFromItsDriver(const Offer& offer) {
  const Symbol attacher = offer.object<api::VolumeAttachment>().spec.attacher;
  return anyVolume(offer.pod, [&](const api::Volume& volume) {
    return !volume.claimName.empty() || (!attacher.empty() && attacher == driverOfInlineDisk(volume));
  });
}

bool anAttachLimitRose(const Offer& offer) {
  const auto& drivers = offer.object<api::CsiNode>().drivers;
  return std::any_of(drivers.begin(), drivers.end(), [&](const api::CsiNodeDriver& driver) {
    const api::CsiNodeDriver* before = offer.before<api::CsiNode>()->driver(driver.name);
    return driver.count.value_or(0) > (before != nullptr ? before->count.value_or(0) : 0);
  });
}

}  // namespace

void NodeVolumeLimits::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  using release::Behaviour;
  out.push_back({&api::CsiNode::kKind, action::kAdd});
  out.push_back({&api::Pod::kKind, action::kDelete,
                 hintWhere(Behaviour::RemainingFiltersHaveHints, release,
                           {"the deleted pod had a claim or an attachable disk", deletedPodHadAttachments})});
  if (release.has(Behaviour::VolumeLimitsRegisterClaims)) {
    out.push_back({&api::PersistentVolumeClaim::kKind, action::kAdd,
                   hintWhere(Behaviour::EventsAreFineGrained, release, {"the pod uses the claim", usesTheClaim})});
  }
  if (release.has(Behaviour::VolumeAttachmentsCount)) {
    out.push_back({&api::VolumeAttachment::kKind, action::kDelete,
                   hintWhere(Behaviour::VolumeLimitsRegisterCsiNodeUpdates, release,
                             {"the pod names a claim, or has a disk of that driver", detachedFromItsDriver})});
  }
  if (release.has(Behaviour::VolumeLimitsRegisterCsiNodeUpdates)) {
    out.push_back({&api::CsiNode::kKind, action::kUpdate, {"a driver's limit rose", anAttachLimitRose}});
  }
}

void registerInTreeLimitEvents(const release::Release& release, std::vector<Registration>& out) {
  out.push_back({&api::Node::kKind, action::kAdd});
  out.push_back({&api::Pod::kKind, action::kDelete});
  if (release.has(release::Behaviour::VolumeLimitsRegisterClaims)) {
    out.push_back({&api::PersistentVolumeClaim::kKind, action::kAdd});
  }
}

}  // namespace ksched::plugins
