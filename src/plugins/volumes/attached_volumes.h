#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "api/storage.h"
#include "cluster/cluster.h"
#include "outcome/status.h"

namespace ksched::plugins {

// A volume as attach limits count it.
struct Attached {
  Symbol driver;
  Symbol handle;

  bool operator==(const Attached&) const = default;
};

// Collects the distinct volumes of pods, for one way of counting.
class AttachedVolumes {
 public:
  // With a `diskType` it counts as that type's in-tree limit plugin does, and otherwise as CSI drivers do. An in-tree
  // disk counts for its driver only on a node that has a CSINode.
  AttachedVolumes(const Cluster& cluster, std::optional<api::Disk::Type> diskType, bool hasCsiNode)
      : cluster_(cluster), diskType_(diskType), migrated_(hasCsiNode && !diskType) {}

  // A missing claim is a rejection for the pod being scheduled, and counts nothing for a pod on the node.
  enum class Role : std::uint8_t { Incoming, Resident };
  Status addPod(const api::Pod& pod, Role role);
  void add(Attached volume);

  const std::vector<Attached>& volumes() const { return volumes_; }
  bool contains(Attached volume) const;

 private:
  void addDisk(const api::Disk& disk, const api::Labels& labels);
  void addClaim(const api::PersistentVolumeClaim& claim);

  const Cluster& cluster_;
  std::optional<api::Disk::Type> diskType_;
  bool migrated_;  // in-tree disks count for their CSI driver
  std::vector<Attached> volumes_;
};

}  // namespace ksched::plugins
