#include "api/storage.h"

#include <algorithm>

#include "base/lists.h"

namespace ksched::api {
namespace {

const Symbol* annotatedClass(const Object& object) {
  static const Symbol key("volume.beta.kubernetes.io/storage-class");
  return object.metadata.annotations->find(key);
}

}  // namespace

Symbol PersistentVolumeClaim::className() const {
  const Symbol* annotated = annotatedClass(*this);
  return annotated != nullptr ? *annotated : spec.storageClassName.value_or(Symbol());
}

bool PersistentVolumeClaim::namesClass() const { return spec.storageClassName || annotatedClass(*this) != nullptr; }

bool PersistentVolumeClaim::singlePodAccess() const { return contains(spec.accessModes, "ReadWriteOncePod"); }

Symbol PersistentVolume::className() const {
  const Symbol* annotated = annotatedClass(*this);
  return annotated != nullptr ? *annotated : spec.storageClassName;
}

bool PersistentVolume::reservedFor(const PersistentVolumeClaim& claim) const {
  return spec.claimRef && NamespacedName{spec.claimRef->ns, spec.claimRef->name} == claim.key() &&
         (spec.claimRef->uid.empty() || spec.claimRef->uid == claim.metadata.uid);
}

bool StorageClass::isDefault() const {
  return metadata.annotations->get(Symbol("storageclass.kubernetes.io/is-default-class")) == "true" ||
         metadata.annotations->get(Symbol("storageclass.beta.kubernetes.io/is-default-class")) == "true";
}

bool StorageClass::allowsTopology(const Labels& nodeLabels) const {
  const auto holds = [&nodeLabels](const TopologyRequirement& wanted) {
    const Symbol* value = nodeLabels.find(wanted.key);
    return value != nullptr && contains(wanted.values, *value);
  };
  return allowedTopologies.empty() ||
         std::any_of(allowedTopologies.begin(), allowedTopologies.end(), [&](const TopologySelectorTerm& term) {
           const std::vector<TopologyRequirement>& all = term.matchLabelExpressions;
           return !all.empty() && std::all_of(all.begin(), all.end(), holds);
         });
}

const CsiNodeDriver* CsiNode::driver(Symbol name) const {
  const auto found = std::find_if(drivers.begin(), drivers.end(), [name](const auto& one) { return one.name == name; });
  return found != drivers.end() ? &*found : nullptr;
}

Symbol claimNameOf(const Pod& pod, const Volume& volume) {
  return volume.ephemeral.isSet() ? Symbol(concat(pod.metadata.name, '-', volume.name)) : volume.claimName;
}

bool disksConflict(const Disk& a, const Disk& b) {
  if (a.type != b.type || a.id != b.id) return false;
  if (a.type == Disk::Type::AwsElasticBlockStore) return true;
  if (a.readOnly && b.readOnly) return false;
  if (a.type == Disk::Type::Rbd) {
    return a.pool == b.pool && std::find_first_of(a.monitors.begin(), a.monitors.end(), b.monitors.begin(),
                                                  b.monitors.end()) != a.monitors.end();
  }
  return a.type == Disk::Type::GcePersistentDisk || a.type == Disk::Type::Iscsi;
}

}  // namespace ksched::api
