#include "plugins/volumes/volume_planner.h"

#include <algorithm>

#include "api/volume_match.h"
#include "release/behaviour.h"

namespace ksched::plugins {

using Snag = VolumePlan::Snag;

const api::CsiStorageCapacity* findCapacity(const Cluster& cluster, Symbol className, const api::Labels& nodeLabels,
                                            std::int64_t bytes) {
  const api::CsiStorageCapacity* found = nullptr;
  cluster.index<StorageIndex>().capacities(className).forEachNear(nodeLabels, [&](const auto& bucket) {
    for (auto entry = bucket.begin(); entry != bucket.end() && found == nullptr; ++entry) {
      const std::optional<api::Quantity>& limit = (*entry)->limit();
      if (limit && limit->value() >= bytes && (*entry)->nodeTopology->matches(nodeLabels)) found = *entry;
    }
  });
  return found;
}

VolumePlanner::VolumePlanner(const Cluster& cluster, const Claims& bound, const Claims& late) : cluster_(cluster) {
  for (const api::PersistentVolumeClaim* claim : bound) {
    BoundClaim& entry =
        bound_.emplace_back(BoundClaim{claim, cluster.find<api::PersistentVolume>(claim->spec.volumeName)});
    if (entry.volume == nullptr || !entry.volume->spec.disk.isSet()) continue;
    entry.migration = migrationOf(entry.volume->spec.disk->type);
    if (entry.migration != nullptr) entry.migratedAffinity = migratedAffinity(*entry.volume, *entry.migration);
  }
  for (const api::PersistentVolumeClaim* claim : late) {
    const bool hasNode = claim->metadata.annotations->contains(api::kSelectedNodeAnnotation);
    (hasNode ? selected_ : unselected_).push_back(prepare(*claim));
  }
  std::stable_sort(unselected_.begin(), unselected_.end(),
                   [](const LateClaim& a, const LateClaim& b) { return a.claim->request() < b.claim->request(); });
  distinct_ = findDistinctNodes();
}

NodeSet VolumePlanner::findDistinctNodes() const {
  const auto& storage = cluster_.index<StorageIndex>();
  NodeSet nodes;
  for (const BoundClaim& bound : bound_) {
    if (bound.migration != nullptr) return cluster_.allNodes();
    if (bound.volume != nullptr && bound.volume->spec.nodeAffinity) nodes |= storage.nodesNear(*bound.volume);
  }
  for (const LateClaim& late : selected_) {
    if (const NodeId node = cluster_.nodeId(late.claim->metadata.annotations->get(api::kSelectedNodeAnnotation)))
      nodes.insert(node);
  }
  for (const LateClaim& late : unselected_) {
    const api::StorageClass& type = *late.storageClass;
    if (type.provisions() && (late.needsCapacity || !type.allowedTopologies.empty())) return cluster_.allNodes();
    nodes |=
        late.reserved != nullptr ? storage.nodesNear(*late.reserved) : storage.nodesNearUnclaimed(type.metadata.name);
  }
  return nodes;
}

VolumePlanner::LateClaim VolumePlanner::prepare(const api::PersistentVolumeClaim& claim) const {
  LateClaim late{&claim, cluster_.find<api::StorageClass>(claim.className()),
                 &cluster_.index<StorageIndex>().unclaimedVolumes(claim.className())};
  const auto* driver = cluster_.find<api::CsiDriver>(late.storageClass->provisioner);
  late.needsCapacity =
      driver != nullptr && driver->spec.storageCapacity && claim.spec.resources.requests.contains(api::kStorage);
  for (const api::PersistentVolume* volume : cluster_.index<StorageIndex>().volumesNaming(claim.key())) {
    if (volume->className() != claim.className() || !volume->reservedFor(claim) || !api::canHold(*volume, claim))
      continue;
    late.reserved = volume;
    break;
  }
  return late;
}

VolumePlan::Blocked VolumePlanner::checkBound(const api::Node& node) const {
  for (const BoundClaim& bound : bound_) {
    if (bound.volume == nullptr) return {Snag::VolumeMissing, bound.claim};
    const bool migrated =
        bound.migration != nullptr && isMigratedOn(cluster_.find<api::CsiNode>(node.metadata.name), *bound.migration);
    const auto& affinity = migrated ? bound.migratedAffinity : bound.volume->spec.nodeAffinity;
    if (affinity && !affinity->matches({}, node.labels())) return {Snag::OutOfReach, bound.claim};
  }
  return {};
}

const api::PersistentVolume* VolumePlanner::match(const LateClaim& late, const api::Node& node,
                                                  const VolumePlan& plan) const {
  const auto usable = [&](const api::PersistentVolume* volume) {
    return volume->reaches(node.labels()) &&
           std::none_of(plan.bindings.begin(), plan.bindings.end(),
                        [volume](const auto& taken) { return taken.volume == volume; });
  };
  if (late.reserved != nullptr) return usable(late.reserved) ? late.reserved : nullptr;

  const auto suitable = [&](const api::PersistentVolume* volume) { return api::suits(*volume, *late.claim); };
  const api::PersistentVolume* smallest = nullptr;
  late.unclaimed->forEachNear(node.labels(), [&](const StorageIndex::Volumes& bucket) {
    constexpr std::size_t kWorthRemembering = 8;
    auto first = bucket.begin();
    if (bucket.size() >= kWorthRemembering) {
      const auto [known, added] = late.firstSuitable.try_emplace(&bucket);
      if (added) known->second = std::find_if(bucket.lower_bound(late.claim->request()), bucket.end(), suitable);
      first = known->second;
    }
    const auto found = std::find_if(first, bucket.end(), [&](auto* v) { return suitable(v) && usable(v); });
    if (found != bucket.end() && (smallest == nullptr || StorageIndex::SmallestFirst()(*found, smallest))) {
      smallest = *found;
    }
  });
  return smallest;
}

Snag VolumePlanner::provision(const LateClaim& late, const api::Node& node, VolumePlan& plan) const {
  if (!late.storageClass->provisions()) return Snag::NoVolumeAndNoProvisioner;
  if (!late.storageClass->allowsTopology(node.labels())) return Snag::TopologyNotAllowed;
  const api::CsiStorageCapacity* room = nullptr;
  if (late.needsCapacity) {
    room = findCapacity(cluster_, late.storageClass->metadata.name, node.labels(), late.claim->request().value());
    if (room == nullptr) return Snag::NoCapacity;
  }
  plan.provisions.push_back({late.claim, room});
  return Snag::None;
}

VolumePlan::Blocked VolumePlanner::planLate(const api::Node& node, VolumePlan& plan) const {
  std::vector<const LateClaim*> toProvision;
  for (const LateClaim& late : selected_) {
    if (late.claim->metadata.annotations->get(api::kSelectedNodeAnnotation) != node.metadata.name) {
      return {Snag::OtherNodeSelected, late.claim};
    }
    toProvision.push_back(&late);
  }
  for (const LateClaim& late : unselected_) {
    if (!late.claim->spec.volumeAttributesClassName.empty() &&
        !cluster_.release().has(release::Behaviour::VolumeAttributesClassMustMatch)) {
      return {Snag::UnsupportedAttributesClass, late.claim};
    }
    if (const api::PersistentVolume* volume = match(late, node, plan)) {
      plan.bindings.push_back({late.claim, volume});
    } else {
      toProvision.push_back(&late);
    }
  }
  for (const LateClaim* late : toProvision) {
    if (const Snag snag = provision(*late, node, plan); snag != Snag::None) return {snag, late->claim};
  }
  return {};
}

VolumePlan VolumePlanner::plan(NodeId node) const {
  VolumePlan plan{checkBound(cluster_.node(node))};
  plan.late = planLate(cluster_.node(node), plan);
  return plan;
}

}  // namespace ksched::plugins
