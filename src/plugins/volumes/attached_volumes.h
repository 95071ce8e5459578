#pragma once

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
  // As CSI drivers count. In-tree disks count for their driver only on a node that has a CSINode.
  static AttachedVolumes ofCsi(const Cluster& cluster, bool hasCsiNode) { return {cluster, std::nullopt, hasCsiNode}; }
  // As the limit plugin of one in-tree type counts.
  static AttachedVolumes ofDisks(const Cluster& cluster, api::Disk::Type type) { return {cluster, type, false}; }

  // A missing claim is a rejection for the pod being scheduled, and counts nothing for another.
  Status addPod(const api::Pod& pod, bool beingScheduled);
  void add(Attached volume);

  const std::vector<Attached>& volumes() const { return volumes_; }
  bool contains(Attached volume) const;

 private:
  AttachedVolumes(const Cluster& cluster, std::optional<api::Disk::Type> diskType, bool hasCsiNode)
      : cluster_(&cluster), diskType_(diskType), hasCsiNode_(hasCsiNode) {}

  void addDisk(const api::Disk& disk, const api::Labels& labels);
  void addClaim(const api::PersistentVolumeClaim& claim);

  const Cluster* cluster_;
  std::optional<api::Disk::Type> diskType_;
  bool hasCsiNode_;
  std::vector<Attached> volumes_;
};

}  // namespace ksched::plugins
