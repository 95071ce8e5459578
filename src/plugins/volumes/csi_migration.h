#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/storage.h"

namespace ksched::plugins {

// An in-tree volume that spans zones lists them in one label: "north-a__north-b". An empty label is one empty zone.
std::vector<std::string_view> zonesIn(Symbol label);

// An in-tree disk plugin whose volumes a CSI driver has taken over.
struct Migration {
  api::Disk::Type type;
  std::string_view plugin;
  std::string_view driver;
  std::string_view zoneKey;  // the driver's own zone label, if volumes' affinity is rewritten to it
};

// Null for a plugin that the scheduler does not treat as migrated.
const Migration* migrationOf(api::Disk::Type type);
const Migration* migrationOfProvisioner(Symbol provisioner);

// The name by which the driver knows the disk. `labels` are those of its PersistentVolume, if it has one.
std::string csiHandleOf(const api::Disk& disk, const api::Labels& labels);

// Whether the node's annotation says that it uses the driver in the plugin's place.
bool isMigratedOn(const api::CsiNode* node, const Migration& migration);

// The volume's node affinity as it reads on such a node.
std::optional<api::NodeSelector> migratedAffinity(const api::PersistentVolume& volume, const Migration& migration);

}  // namespace ksched::plugins
