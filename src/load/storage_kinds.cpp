#include "api/storage.h"
#include "load/kind_of.h"

namespace ksched::load {

Fields<api::PersistentVolumeClaim> fieldsOf(Of<api::PersistentVolumeClaim>) {
  using T = api::PersistentVolumeClaim;
  return {{"spec", &T::spec}, {"status.phase", &T::status, &T::Status::phase}};
}

Fields<api::ClaimReference> fieldsOf(Of<api::ClaimReference>) {
  using T = api::ClaimReference;
  return {{"namespace", &T::ns}, {"name", &T::name}, {"uid", &T::uid}};
}

Fields<api::PersistentVolume::Spec> fieldsOf(Of<api::PersistentVolume::Spec>) {
  using T = api::PersistentVolume::Spec;
  return withDiskFields<T>({{"capacity", &T::capacity},
                            {"accessModes", &T::accessModes},
                            {"claimRef", &T::claimRef},
                            {"storageClassName", &T::storageClassName},
                            {"volumeMode", &T::volumeMode},
                            {"volumeAttributesClassName", &T::volumeAttributesClassName},
                            {"nodeAffinity.required", &T::nodeAffinity},
                            {"csi.driver", &T::csiDriver},
                            {"csi.volumeHandle", &T::csiVolumeHandle}});
}

Fields<api::PersistentVolume> fieldsOf(Of<api::PersistentVolume>) {
  using T = api::PersistentVolume;
  return {{"spec", &T::spec}, {"status.phase", &T::status, &T::Status::phase}};
}

Fields<api::TopologyRequirement> fieldsOf(Of<api::TopologyRequirement>) {
  using T = api::TopologyRequirement;
  return {{"key", &T::key}, {"values", &T::values}};
}

Fields<api::TopologySelectorTerm> fieldsOf(Of<api::TopologySelectorTerm>) {
  return {{"matchLabelExpressions", &api::TopologySelectorTerm::matchLabelExpressions}};
}

Fields<api::StorageClass> fieldsOf(Of<api::StorageClass>) {
  using T = api::StorageClass;
  return {{"provisioner", &T::provisioner},
          {"volumeBindingMode", &T::volumeBindingMode},
          {"allowedTopologies", &T::allowedTopologies}};
}

Fields<api::CsiNodeDriver> fieldsOf(Of<api::CsiNodeDriver>) {
  using T = api::CsiNodeDriver;
  return {{"name", &T::name}, {"nodeID", &T::nodeID}, {"allocatable.count", &T::count}};
}

Fields<api::CsiNode> fieldsOf(Of<api::CsiNode>) { return {{"spec.drivers", &api::CsiNode::drivers}}; }

Fields<api::CsiDriver> fieldsOf(Of<api::CsiDriver>) {
  using T = api::CsiDriver;
  return {{"spec.storageCapacity", &T::spec, &T::Spec::storageCapacity},
          {"spec.preventPodSchedulingIfMissing", &T::spec, &T::Spec::preventPodSchedulingIfMissing}};
}

Fields<api::CsiStorageCapacity> fieldsOf(Of<api::CsiStorageCapacity>) {
  using T = api::CsiStorageCapacity;
  return {{"storageClassName", &T::storageClassName},
          {"nodeTopology", &T::nodeTopology},
          {"capacity", &T::capacity},
          {"maximumVolumeSize", &T::maximumVolumeSize}};
}

Fields<api::VolumeAttachment> fieldsOf(Of<api::VolumeAttachment>) {
  using T = api::VolumeAttachment;
  return {{"spec.attacher", &T::spec, &T::Spec::attacher},
          {"spec.nodeName", &T::spec, &T::Spec::nodeName},
          {"spec.source.persistentVolumeName", &T::spec, &T::Spec::persistentVolumeName}};
}

Kinds storageKinds() {
  return {
      kindOf<api::PersistentVolumeClaim>({.shortNames = {"pvc"},
                                          .inDump = true,
                                          .annotations = {"volume.beta.kubernetes.io/", "volume.kubernetes.io/"}}),
      kindOf<api::PersistentVolume>({.shortNames = {"pv"}, .inDump = true, .annotations = {"pv.kubernetes.io/"}}),
      kindOf<api::StorageClass>({.shortNames = {"sc"},
                                 .inDump = true,
                                 .annotations = {"storageclass.beta.kubernetes.io/is-default-class",
                                                 "storageclass.kubernetes.io/is-default-class"}}),
      kindOf<api::CsiNode>({.inDump = true, .annotations = {"storage.alpha.kubernetes.io/migrated-plugins"}}),
      kindOf<api::CsiDriver>({.inDump = true}),
      kindOf<api::CsiStorageCapacity>({.inDump = true}),
      kindOf<api::VolumeAttachment>(),
  };
}

}  // namespace ksched::load
