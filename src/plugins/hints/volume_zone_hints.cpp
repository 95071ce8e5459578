#include "plugins/hints/volume_claims.h"
#include "plugins/volumes/volume_zone.h"

namespace ksched::plugins {
namespace {

bool classWaitsForConsumer(const Offer& offer) { return offer.object<api::StorageClass>().waitsForConsumer(); }

bool volumeHasOtherZones(const Offer& offer) {
  const auto* before = offer.before<api::PersistentVolume>();
  return before == nullptr || zoneLimitsOf(*before) != zoneLimitsOf(offer.object<api::PersistentVolume>());
}

}  // namespace

void VolumeZone::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  constexpr auto kHinted = release::Behaviour::RemainingFiltersHaveHints;
  constexpr Actions kAnyWrite = action::kAdd | action::kUpdate;
  out.push_back({&api::Node::kKind, newNodesAndLabels(release)});
  out.push_back({&api::StorageClass::kKind, action::kAdd,
                 hintWhere(kHinted, release, {"the class is WaitForFirstConsumer", classWaitsForConsumer})});
  out.push_back({&api::PersistentVolumeClaim::kKind, release.has(kHinted) ? kAnyWrite : action::kAdd,
                 hintWhere(kHinted, release, {"the pod names the claim", namesTheClaim})});
  out.push_back(
      {&api::PersistentVolume::kKind, kAnyWrite,
       hintWhere(kHinted, release, {"the volume is new, or its zone or region changed", volumeHasOtherZones})});
}

}  // namespace ksched::plugins
