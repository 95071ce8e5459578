#include "plugins/volumes/volume_zone.h"

#include <algorithm>
#include <array>

#include "api/well_known.h"
#include "base/lists.h"
#include "plugins/volumes/claim_hints.h"
#include "plugins/volumes/claims.h"
#include "plugins/volumes/csi_migration.h"

namespace ksched::plugins {
namespace {

std::array<Symbol, 4> zoneKeys() {
  return {api::kBetaZoneLabel, api::kBetaRegionLabel, api::kZoneLabel, api::kRegionLabel};
}

Symbol currentZoneKey(Symbol key) {
  if (key == api::kBetaZoneLabel) return api::kZoneLabel;
  return key == api::kBetaRegionLabel ? api::kRegionLabel : key;
}

// Only a claim that waits for its consumer may be without a volume here.
Status unboundClaimStatus(const Cluster& cluster, const api::PersistentVolumeClaim& claim) {
  constexpr Code kCode = Code::UnschedulableAndUnresolvable;
  if (claim.className().empty()) return {kCode, "PersistentVolumeClaim had no pv name and storageClass name"};
  const auto* storageClass = cluster.find<api::StorageClass>(claim.className());
  if (storageClass == nullptr) return notFoundStatus("storageclass.storage.k8s.io", claim.className());
  return storageClass->waitsForConsumer() ? Status() : Status(kCode, "PersistentVolume had no name");
}

}  // namespace

std::vector<ZoneLimit> zoneLimitsOf(const api::PersistentVolume& volume) {
  std::vector<ZoneLimit> limits;
  for (const Symbol key : zoneKeys()) {
    const Symbol* list = volume.labels().find(key);
    if (list == nullptr) continue;
    std::vector<Symbol> values;
    for (const std::string_view value : zonesIn(*list)) values.emplace_back(value);
    std::sort(values.begin(), values.end(), ByText());
    if (!values.front().empty()) limits.push_back({volume.metadata.name, key, std::move(values)});
  }
  return limits;
}

Verdict ZoneFilter::check(NodeId node, const Occupancy& /*occupancy*/) const {
  const api::Labels& labels = cycle_.cluster.node(node).labels();
  const std::array<Symbol, 4> keys = zoneKeys();
  // A node with none of the labels is taken to be in a cluster of one zone.
  if (std::none_of(keys.begin(), keys.end(), [&labels](Symbol key) { return labels.contains(key); })) return {};
  for (std::size_t i = 0; i < limits_.size(); ++i) {
    const ZoneLimit& limit = limits_[i];
    const Symbol value = labels.get(labels.contains(limit.key) ? limit.key : currentZoneKey(limit.key));
    if (!contains(limit.values, value)) return {Code::UnschedulableAndUnresolvable, i};
  }
  return {};
}

std::vector<std::string> ZoneFilter::reasons(Verdict /*verdict*/) const {
  return {"node(s) had no available volume zone"};
}

Prepared VolumeZone::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  std::vector<ZoneLimit> limits;
  for (const api::Volume& volume : cycle.pod.spec.volumes) {
    if (volume.claimName.empty()) continue;
    const auto* claim = cycle.cluster.find<api::PersistentVolumeClaim>(cycle.pod.metadata.ns, volume.claimName);
    if (claim == nullptr) return claimNotFound(volume.claimName);
    if (claim->spec.volumeName.empty()) {
      if (Status status = unboundClaimStatus(cycle.cluster, *claim); !status.ok()) return status;
      continue;
    }
    const auto* bound = cycle.cluster.find<api::PersistentVolume>(claim->spec.volumeName);
    if (bound == nullptr) return notFoundStatus("persistentvolume", claim->spec.volumeName);
    for (ZoneLimit& limit : zoneLimitsOf(*bound)) limits.push_back(std::move(limit));
  }
  if (limits.empty()) return {};
  return std::make_unique<ZoneFilter>(cycle, std::move(limits));
}

Prepared VolumeZone::filterWithoutPreFilter(const Cycle& cycle, Effects& effects) const {
  Prepared prepared = prepareFilter(cycle, effects);
  if (prepared.status.ok()) return prepared;
  return failingFilter(prepared.status.message(), prepared.status.code);
}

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
