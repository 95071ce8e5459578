#include "plugins/volumes/claim_hints.h"
#include "plugins/volumes/volume_binding.h"

namespace ksched::plugins {
namespace {

bool classReachesOtherNodes(const Offer& offer) {
  const auto* before = offer.before<api::StorageClass>();
  return before == nullptr || before->allowedTopologies != offer.object<api::StorageClass>().allowedTopologies;
}

bool migratesOtherPlugins(const Offer& offer) {
  const auto migrated = [](const api::Object& node) {
    return node.metadata.annotations->get(api::kMigratedPluginsAnnotation);
  };
  return !offer.change.before || migrated(*offer.change.before) != migrated(*offer.change.after);
}

bool capacityGrew(const Offer& offer) {
  const auto* before = offer.before<api::CsiStorageCapacity>();
  const auto& limit = offer.object<api::CsiStorageCapacity>().limit();
  return before == nullptr || (limit && (!before->limit() || *before->limit() < *limit));
}

bool inlineDriverStoppedTracking(const Offer& offer) {
  const auto& driver = offer.object<api::CsiDriver>();
  return offer.before<api::CsiDriver>()->spec.storageCapacity && !driver.spec.storageCapacity &&
         anyVolume(offer.pod, [&](const api::Volume& volume) { return volume.csiDriver == driver.metadata.name; });
}

}  // namespace

void VolumeBinding::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  const auto add = [&](const api::Kind& kind, Hint hint) {
    out.push_back({&kind, action::kAdd | action::kUpdate,
                   hintWhere(release::Behaviour::RemainingFiltersHaveHints, release, std::move(hint))});
  };
  out.push_back({&api::Node::kKind, newNodesAndLabels(release)});
  add(api::PersistentVolumeClaim::kKind, {"the pod uses the claim", usesTheClaim});
  add(api::PersistentVolume::kKind, {});
  add(api::StorageClass::kKind, {"the class is new, or its allowedTopologies changed", classReachesOtherNodes});
  add(api::CsiNode::kKind, {"the CSINode is new, or its migrated plugins changed", migratesOtherPlugins});
  add(api::CsiStorageCapacity::kKind, {"the capacity is new, or has grown", capacityGrew});
  if (release.has(release::Behaviour::EventsAreFineGrained)) {
    out.push_back(
        {&api::CsiDriver::kKind,
         action::kUpdate,
         {"the driver of one of the pod's inline volumes turns storageCapacity off", inlineDriverStoppedTracking}});
  } else {
    add(api::CsiDriver::kKind, {});
  }
}

}  // namespace ksched::plugins
