#pragma once

#include "api/workloads.h"
#include "load/fields.h"

// The codecs of structs that many kinds hold. They are compiled once, in core_fields.cpp and pod_fields.cpp.
namespace ksched::load {

template <>
const Codec& codecOf<api::ObjectMeta>();
template <>
const Codec& codecOf<api::Condition>();
template <>
const Codec& codecOf<api::Requirement>();
template <>
const Codec& codecOf<api::LabelSelector>();
template <>
const Codec& codecOf<api::NodeSelectorTerm>();
template <>
const Codec& codecOf<api::NodeSelector>();
template <>
const Codec& codecOf<api::Taint>();
template <>
const Codec& codecOf<api::Toleration>();
template <>
const Codec& codecOf<api::ResourceRequirements>();
template <>
const Codec& codecOf<api::TopologySpreadConstraint>();
template <>
const Codec& codecOf<api::NodeAffinity>();
template <>
const Codec& codecOf<api::VolumeClaimSpec>();
template <>
const Codec& codecOf<api::VolumeClaimTemplate>();
template <>
const Codec& codecOf<api::PodResourceClaim>();
template <>
const Codec& codecOf<api::PodSpec>();
template <>
const Codec& codecOf<api::PodTemplate>();

// The in-tree sources of a volume, which a pod and a PersistentVolume spell alike.
void readDisk(Decoder& from, api::Disk::Type type, Shared<api::Disk>& disk);
doc::Tree diskTree(api::Disk::Type type, const Shared<api::Disk>& disk);

template <class T, api::Disk::Type kType>
Field<T> diskField(std::string_view name) {
  return {name, [](Decoder& from, T& owner) { readDisk(from, kType, owner.disk); },
          [](const T& owner) { return diskTree(kType, owner.disk); }};
}

// Adds those sources to the fields of a struct that has a `Shared<api::Disk> disk`.
template <class T>
Fields<T> withDiskFields(Fields<T> fields) {
  using Type = api::Disk::Type;
  return std::move(fields).plus({
      diskField<T, Type::AwsElasticBlockStore>("awsElasticBlockStore"),
      diskField<T, Type::GcePersistentDisk>("gcePersistentDisk"),
      diskField<T, Type::AzureDisk>("azureDisk"),
      diskField<T, Type::AzureFile>("azureFile"),
      diskField<T, Type::Cinder>("cinder"),
      diskField<T, Type::PortworxVolume>("portworxVolume"),
      diskField<T, Type::VsphereVolume>("vsphereVolume"),
      diskField<T, Type::Iscsi>("iscsi"),
      diskField<T, Type::Rbd>("rbd"),
  });
}

}  // namespace ksched::load
