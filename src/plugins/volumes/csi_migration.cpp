#include "plugins/volumes/csi_migration.h"

#include <algorithm>
#include <array>

#include "api/well_known.h"
#include "base/lists.h"

namespace ksched::plugins {
namespace {

using DiskType = api::Disk::Type;

constexpr std::array<Migration, 5> kMigrations{{
    {DiskType::AwsElasticBlockStore, "kubernetes.io/aws-ebs", "ebs.csi.aws.com", "topology.ebs.csi.aws.com/zone"},
    {DiskType::GcePersistentDisk, "kubernetes.io/gce-pd", "pd.csi.storage.gke.io", "topology.gke.io/zone"},
    {DiskType::AzureDisk, "kubernetes.io/azure-disk", "disk.csi.azure.com", ""},
    {DiskType::Cinder, "kubernetes.io/cinder", "cinder.csi.openstack.org", "topology.cinder.csi.openstack.org/zone"},
    {DiskType::PortworxVolume, "kubernetes.io/portworx-volume", "pxd.portworx.com", ""},
}};

std::string gceHandle(Symbol disk, const api::Labels& labels) {
  const Symbol older = labels.get(api::kBetaZoneLabel);
  const std::vector<std::string_view> zones = zonesIn(older.empty() ? labels.get(api::kZoneLabel) : older);
  const std::string place = zones.size() > 1 ? concat("regions/", zones[0].substr(0, zones[0].rfind('-')))
                                             : concat("zones/", zones[0].empty() ? "UNSPECIFIED" : zones[0]);
  return concat("projects/UNSPECIFIED/", place, "/disks/", disk);
}

// Says whether the selector had the key.
bool renameKey(api::NodeSelector& selector, Symbol from, Symbol to) {
  bool found = false;
  for (api::NodeSelectorTerm& term : selector.nodeSelectorTerms) {
    for (api::Requirement& requirement : term.matchExpressions) {
      if (requirement.key != from) continue;
      requirement.key = to;
      found = true;
    }
  }
  return found;
}

}  // namespace

std::vector<std::string_view> zonesIn(Symbol label) { return split(label.text(), "__"); }

const Migration* migrationOf(DiskType type) {
  const auto* row =
      std::find_if(kMigrations.begin(), kMigrations.end(), [type](const auto& m) { return m.type == type; });
  return row != kMigrations.end() ? row : nullptr;
}

const Migration* migrationOfProvisioner(Symbol provisioner) {
  const auto* row = std::find_if(kMigrations.begin(), kMigrations.end(),
                                 [provisioner](const auto& m) { return provisioner == m.plugin; });
  return row != kMigrations.end() ? row : nullptr;
}

std::string csiHandleOf(const api::Disk& disk, const api::Labels& labels) {
  const std::string_view id = disk.id.text();
  if (disk.type == DiskType::GcePersistentDisk) return gceHandle(disk.id, labels);
  if (disk.type == DiskType::AwsElasticBlockStore && id.starts_with("aws://")) {
    return std::string(id.substr(id.rfind('/') + 1));
  }
  return disk.id.str();
}

bool isMigratedOn(const api::CsiNode* node, const Migration& migration) {
  if (node == nullptr) return false;
  const auto plugins = split(node->metadata.annotations->get(api::kMigratedPluginsAnnotation).text(), ",");
  return contains(plugins, migration.plugin);
}

std::optional<api::NodeSelector> migratedAffinity(const api::PersistentVolume& volume, const Migration& migration) {
  if (migration.zoneKey.empty()) return volume.spec.nodeAffinity;
  const Symbol zoneKey(migration.zoneKey);
  api::NodeSelector affinity = volume.spec.nodeAffinity.value_or(api::NodeSelector{});
  if (renameKey(affinity, api::kZoneLabel, zoneKey)) return affinity;
  if (!renameKey(affinity, api::kBetaZoneLabel, zoneKey)) {
    // With no zone in its affinity, the volume's zone label is added to every term.
    const bool current = volume.labels().contains(api::kZoneLabel);
    api::Requirement zones{zoneKey};
    for (const std::string_view zone : zonesIn(volume.labels().get(current ? api::kZoneLabel : api::kBetaZoneLabel))) {
      if (!zone.empty()) zones.values.emplace_back(zone);
    }
    if (zones.values.empty()) return volume.spec.nodeAffinity;
    if (affinity.nodeSelectorTerms.empty()) affinity.nodeSelectorTerms.emplace_back();
    for (api::NodeSelectorTerm& term : affinity.nodeSelectorTerms) term.matchExpressions.push_back(zones);
    if (current) return affinity;
  }
  renameKey(affinity, api::kBetaRegionLabel, api::kRegionLabel);
  return affinity;
}

}  // namespace ksched::plugins
