#include "api/storage.h"

#include <algorithm>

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

bool PersistentVolumeClaim::singlePodAccess() const {
  return std::find(spec.accessModes.begin(), spec.accessModes.end(), "ReadWriteOncePod") != spec.accessModes.end();
}

Symbol PersistentVolume::className() const {
  const Symbol* annotated = annotatedClass(*this);
  return annotated != nullptr ? *annotated : spec.storageClassName;
}

bool PersistentVolume::reservedFor(const PersistentVolumeClaim& claim) const {
  return spec.claimRef && NamespacedName{spec.claimRef->ns, spec.claimRef->name} == claim.key() &&
         (spec.claimRef->uid.empty() || spec.claimRef->uid == claim.metadata.uid);
}

bool StorageClass::allowsTopology(const Labels& nodeLabels) const {
  const auto holds = [&nodeLabels](const TopologyRequirement& wanted) {
    const Symbol* value = nodeLabels.find(wanted.key);
    return value != nullptr && std::find(wanted.values.begin(), wanted.values.end(), *value) != wanted.values.end();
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
