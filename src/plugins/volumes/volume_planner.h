#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "api/storage.h"
#include "cluster/ids.h"
#include "cluster/storage_index.h"
#include "plugins/volumes/csi_migration.h"

namespace ksched::plugins {

// How a pod's claims would get their volumes on one node, or why they would not.
struct VolumePlan {
  enum class Snag : std::uint8_t {
    None,
    // For a bound claim
    OutOfReach,
    VolumeMissing,
    // For a claim that waits for its consumer
    OtherNodeSelected,
    NoVolumeAndNoProvisioner,
    TopologyNotAllowed,
    NoCapacity,
    UnsupportedAttributesClass,
  };
  struct Blocked {
    Snag snag = Snag::None;
    const api::PersistentVolumeClaim* claim = nullptr;
  };
  struct Binding {
    const api::PersistentVolumeClaim* claim;
    const api::PersistentVolume* volume;
  };
  struct Provision {
    const api::PersistentVolumeClaim* claim;
    const api::CsiStorageCapacity* capacity;  // null if the driver reports none
  };

  Blocked bound;
  Blocked late;
  std::vector<Binding> bindings;
  std::vector<Provision> provisions;
};

// The first capacity of the class that reaches the node and can hold a volume of that size; null if there is none.
const api::CsiStorageCapacity* findCapacity(const Cluster& cluster, Symbol className, const api::Labels& nodeLabels,
                                            std::int64_t bytes);

class VolumePlanner {
 public:
  using Claims = std::vector<const api::PersistentVolumeClaim*>;

  // Each late claim has a class that waits for its consumer.
  VolumePlanner(const Cluster& cluster, const Claims& bound, const Claims& late);

  VolumePlan plan(NodeId node) const;
  // The nodes that may have a plan of their own. All others have one and the same.
  const NodeSet& distinctNodes() const { return distinct_; }

 private:
  struct BoundClaim {
    const api::PersistentVolumeClaim* claim;
    const api::PersistentVolume* volume;
    const Migration* migration = nullptr;
    std::optional<api::NodeSelector> migratedAffinity;
  };
  struct LateClaim {
    const api::PersistentVolumeClaim* claim;
    const api::StorageClass* storageClass;
    const ByNodeLabel<StorageIndex::Volumes>* unclaimed;  // of its class
    bool needsCapacity = false;
    const api::PersistentVolume* reserved = nullptr;
    // Many nodes share a bucket, so the volumes that cannot suit the claim are passed over once.
    mutable std::unordered_map<const StorageIndex::Volumes*, StorageIndex::Volumes::const_iterator> firstSuitable;
  };

  NodeSet findDistinctNodes() const;
  LateClaim prepare(const api::PersistentVolumeClaim& claim) const;
  VolumePlan::Blocked checkBound(const api::Node& node) const;
  const api::PersistentVolume* match(const LateClaim& late, const api::Node& node, const VolumePlan& plan) const;
  VolumePlan::Snag provision(const LateClaim& late, const api::Node& node, VolumePlan& plan) const;
  VolumePlan::Blocked planLate(const api::Node& node, VolumePlan& plan) const;

  const Cluster& cluster_;
  std::vector<BoundClaim> bound_;
  std::vector<LateClaim> selected_;    // already given a node
  std::vector<LateClaim> unselected_;  // smallest first
  NodeSet distinct_;
};

}  // namespace ksched::plugins
