#include "plugins/hints/volume_claims.h"
#include "plugins/volumes/volume_restrictions.h"

namespace ksched::plugins {
namespace {

// A disk conflicts across namespaces too, which the real hint overlooks.
bool freedADiskOrClaim(const Offer& offer) {
  const auto& deleted = offer.object<api::Pod>();
  const auto isShared = [&](const api::Volume& ours) {
    return !ours.claimName.empty() &&
           anyVolume(deleted, [&](const api::Volume& theirs) { return theirs.claimName == ours.claimName; });
  };
  return deleted.metadata.ns == offer.pod.metadata.ns &&
         (conflictingDisk(offer.pod, deleted) != nullptr || anyVolume(offer.pod, isShared));
}

}  // namespace

void VolumeRestrictions::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  using release::Behaviour;
  out.push_back(
      {&api::Node::kKind, release.has(Behaviour::EventsAreFineGrained) ? newNodesAnd(0, release) : action::kAdd});
  if (!release.has(Behaviour::RemainingFiltersHaveHints)) {
    out.push_back({&api::Pod::kKind, action::kDelete});
    out.push_back({&api::PersistentVolumeClaim::kKind, action::kAdd | action::kUpdate});
    return;
  }
  out.push_back(
      {&api::Pod::kKind,
       action::kDelete,
       {"the deleted pod is of the same namespace, and held one of the pod's claims or disks", freedADiskOrClaim}});
  out.push_back({&api::PersistentVolumeClaim::kKind, action::kAdd, {"the pod names the claim", namesTheClaim}});
}

}  // namespace ksched::plugins
