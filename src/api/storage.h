#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "api/node_selector.h"
#include "api/pod.h"

namespace ksched::api {

inline const Symbol kStorage{"storage"};
inline const Symbol kBindCompletedAnnotation{"pv.kubernetes.io/bind-completed"};
inline const Symbol kSelectedNodeAnnotation{"volume.kubernetes.io/selected-node"};
inline const Symbol kMigratedPluginsAnnotation{"storage.alpha.kubernetes.io/migrated-plugins"};

struct PersistentVolumeClaim : ObjectOf<PersistentVolumeClaim> {
  static constexpr Kind kKind{"v1", "PersistentVolumeClaim", "persistentvolumeclaims", true};

  VolumeClaimSpec spec;
  struct Status {
    Symbol phase;
  } status;

  Symbol className() const;
  // An empty name counts: it keeps the default class away.
  bool namesClass() const;
  Quantity request() const { return spec.resources.requests.get(kStorage); }
  // As the scheduler sees it: the phase plays no part.
  bool bound() const { return !spec.volumeName.empty() && metadata.annotations->contains(kBindCompletedAnnotation); }
  bool singlePodAccess() const;
};

struct ClaimReference {
  Symbol ns;
  Symbol name;
  Symbol uid;

  bool operator==(const ClaimReference&) const = default;
};

struct PersistentVolume : ObjectOf<PersistentVolume> {
  static constexpr Kind kKind{"v1", "PersistentVolume", "persistentvolumes", false};

  struct Spec {
    ResourceList capacity;
    std::vector<Symbol> accessModes;
    std::optional<ClaimReference> claimRef;
    Symbol storageClassName;
    Symbol volumeMode;
    Symbol volumeAttributesClassName;
    std::optional<NodeSelector> nodeAffinity;  // nodeAffinity.required
    Symbol csiDriver;                          // csi.driver
    Symbol csiVolumeHandle;                    // csi.volumeHandle
    Shared<Disk> disk;
  } spec;
  struct Status {
    Symbol phase;
  } status;

  Symbol className() const;
  Quantity size() const { return spec.capacity.get(kStorage); }
  bool reservedFor(const PersistentVolumeClaim& claim) const;
  bool reaches(const Labels& nodeLabels) const {
    return !spec.nodeAffinity || spec.nodeAffinity->matches({}, nodeLabels);
  }
};

struct TopologyRequirement {
  Symbol key;
  std::vector<Symbol> values;

  bool operator==(const TopologyRequirement&) const = default;
};

struct TopologySelectorTerm {
  std::vector<TopologyRequirement> matchLabelExpressions;

  bool operator==(const TopologySelectorTerm&) const = default;
};

struct StorageClass : ObjectOf<StorageClass> {
  static constexpr Kind kKind{"storage.k8s.io/v1", "StorageClass", "storageclasses", false};

  Symbol provisioner;
  Symbol volumeBindingMode;
  std::vector<TopologySelectorTerm> allowedTopologies;

  bool waitsForConsumer() const { return volumeBindingMode == "WaitForFirstConsumer"; }
  bool provisions() const { return !provisioner.empty() && provisioner != "kubernetes.io/no-provisioner"; }
  bool isDefault() const;
  bool allowsTopology(const Labels& nodeLabels) const;
};

struct CsiNodeDriver {
  Symbol name;
  Symbol nodeID;
  std::optional<std::int32_t> count;  // allocatable.count

  bool operator==(const CsiNodeDriver&) const = default;
};

struct CsiNode : ObjectOf<CsiNode> {
  static constexpr Kind kKind{"storage.k8s.io/v1", "CSINode", "csinodes", false};

  std::vector<CsiNodeDriver> drivers;  // spec.drivers

  const CsiNodeDriver* driver(Symbol name) const;
};

struct CsiDriver : ObjectOf<CsiDriver> {
  static constexpr Kind kKind{"storage.k8s.io/v1", "CSIDriver", "csidrivers", false};

  struct Spec {
    bool storageCapacity = false;
    bool preventPodSchedulingIfMissing = false;
  } spec;
};

struct CsiStorageCapacity : ObjectOf<CsiStorageCapacity> {
  static constexpr Kind kKind{"storage.k8s.io/v1", "CSIStorageCapacity", "csistoragecapacities", true};

  Symbol storageClassName;
  std::optional<LabelSelector> nodeTopology;
  std::optional<Quantity> capacity;
  std::optional<Quantity> maximumVolumeSize;

  // The largest volume that it can hold.
  const std::optional<Quantity>& limit() const { return maximumVolumeSize ? maximumVolumeSize : capacity; }
};

struct VolumeAttachment : ObjectOf<VolumeAttachment> {
  static constexpr Kind kKind{"storage.k8s.io/v1", "VolumeAttachment", "volumeattachments", false};

  struct Spec {
    Symbol attacher;
    Symbol nodeName;
    Symbol persistentVolumeName;  // source.persistentVolumeName
  } spec;
};

// The claim behind a volume: the one it names, or POD-VOLUME for an ephemeral one. Empty for other volumes.
Symbol claimNameOf(const Pod& pod, const Volume& volume);

// Whether two pods on one node cannot both have these inline disks.
bool disksConflict(const Disk& a, const Disk& b);

}  // namespace ksched::api
