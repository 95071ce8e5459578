#include "plugins/volumes/volume_restrictions.h"

#include "base/lists.h"
#include "cluster/volume_users.h"
#include "plugins/volumes/claim_hints.h"
#include "plugins/volumes/claims.h"
#include "release/behaviour.h"

namespace ksched::plugins {

const api::Volume* conflictingDisk(const api::Pod& pod, const api::Pod& other) {
  for (const api::Volume& volume : pod.spec.volumes) {
    if (!volume.disk.isSet()) continue;
    for (const api::Volume& held : other.spec.volumes) {
      if (held.disk.isSet() && api::disksConflict(*volume.disk, *held.disk)) return &volume;
    }
  }
  return nullptr;
}

RestrictionFilter::RestrictionFilter(const Cycle& cycle, std::vector<Symbol> singlePodClaims)
    : cycle_(cycle), singlePodClaims_(std::move(singlePodClaims)) {
  for (const api::Volume& volume : cycle.pod.spec.volumes) hasDisks_ |= volume.disk.isSet();
  for (const Symbol claim : singlePodClaims_) {
    if (!cycle.cluster.index<VolumeUsers>().podsNaming({cycle.pod.metadata.ns, claim}).empty()) ++claimsInUse_;
  }
}

Verdict RestrictionFilter::check(NodeId node, const Occupancy& occupancy) const {
  const Cluster& cluster = cycle_.cluster;
  // The index knows the cluster's own occupancies, and not a Trial's.
  if (hasDisks_ && (&occupancy != &cluster.occupancy(node) || cluster.index<VolumeUsers>().on(node).disks > 0)) {
    for (const Occupancy::Resident resident : occupancy.pods) {
      if (conflictingDisk(cycle_.pod, cluster.pod(resident.id)) != nullptr) return {Code::Unschedulable, kDiskInUse};
    }
  }
  return claimsInUse_ > 0 ? Verdict{Code::Unschedulable, kClaimInUse} : Verdict{};
}

std::vector<std::string> RestrictionFilter::reasons(Verdict verdict) const {
  if (verdict.detail == kDiskInUse) return {"node(s) had no available disk"};
  if (cycle_.release.has(release::Behaviour::SinglePodAccessReworded)) {
    return {
        "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another "
        "pod"};
  }
  return {"node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode"};
}

// The real plugin goes by the claim's name alone here, whatever the pod's namespace.
void RestrictionFilter::adjust(PodId pod, NodeId /*node*/, int delta) {
  for (const api::Volume& volume : cycle_.cluster.pod(pod).spec.volumes) {
    if (contains(singlePodClaims_, volume.claimName)) claimsInUse_ += delta;
  }
}

Prepared VolumeRestrictions::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  std::vector<Symbol> singlePodClaims;
  for (const api::Volume& volume : cycle.pod.spec.volumes) {
    if (volume.claimName.empty()) continue;
    const auto* claim = cycle.cluster.find<api::PersistentVolumeClaim>(cycle.pod.metadata.ns, volume.claimName);
    if (claim == nullptr) return claimNotFound(volume.claimName);
    if (claim->singlePodAccess()) addOnce(singlePodClaims, volume.claimName);
  }
  auto filter = std::make_unique<RestrictionFilter>(cycle, std::move(singlePodClaims));
  if (filter->hasNothingToCheck()) return {};
  return filter;
}

Prepared VolumeRestrictions::filterWithoutPreFilter(const Cycle& /*cycle*/, Effects& /*effects*/) const {
  return failingFilter(R"(cannot read "PreFilterVolumeRestrictions" from cycleState)");
}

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
