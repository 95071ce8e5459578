#include "apiserver/classes.h"

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"

namespace ksched::apiserver {
namespace {

void warnOfMissingKind(const api::Kind& kind, Symbol name, std::string_view assumed, Warnings& warnings) {
  const Warning warning{"MissingKind", concat("the snapshot has no ", kind.name, " objects, so ", name, ' ', assumed,
                                              "; add them with: kubectl get ", kind.resource, " -o yaml")};
  addOnce(warnings, warning);
}

constexpr std::string_view kTakenAsAbsent = "is taken not to exist";

// Of several defaults the newest counts, then the first by name.
bool outranks(const api::StorageClass& a, const api::StorageClass& b) {
  if (a.stored != b.stored) return b.stored;
  if (a.metadata.creationTimestamp != b.metadata.creationTimestamp) {
    return a.metadata.creationTimestamp > b.metadata.creationTimestamp;
  }
  return ByText()(a.metadata.name, b.metadata.name);
}

}  // namespace

Classes::Classes(const Cluster& cluster) : cluster_(cluster) { read(); }

void Classes::update(const Delta& change) {
  if (change.is<api::PriorityClass>() || change.is<api::RuntimeClass>() || change.is<api::StorageClass>()) read();
}

void Classes::read() {
  const std::vector<api::ObjectPtr>& objects = cluster_.initialObjects();
  priorities_.clear();
  runtimes_.clear();
  defaultPriority_ = {};
  defaultStorage_ = nullptr;
  constexpr std::int32_t kCritical = 2'000'000'000;
  priorities_[Symbol("system-cluster-critical")].value = kCritical;
  priorities_[Symbol("system-node-critical")].value = kCritical + 1000;
  const auto stores = [&](const api::Kind& kind) {
    return std::any_of(objects.begin(), objects.end(),
                       [&](const auto& one) { return one->stored && &one->kind() == &kind; });
  };
  dumpLacksPriorities_ = stores(api::Pod::kKind) && !stores(api::PriorityClass::kKind);
  dumpLacksRuntimes_ = stores(api::Pod::kKind) && !stores(api::RuntimeClass::kKind);

  for (const api::ObjectPtr& object : objects) {
    if (const auto* pod = api::as<api::Pod>(object); pod != nullptr && pod->stored) learnFrom(*pod);
  }
  for (const auto* runtime : cluster_.all<api::RuntimeClass>()) runtimes_[runtime->metadata.name] = *runtime;
  for (const auto* priority : cluster_.all<api::PriorityClass>()) add(*priority);
  for (const auto* storage : cluster_.all<api::StorageClass>()) add(*storage);
}

// Of several global defaults the lowest counts.
void Classes::add(const api::PriorityClass& priority) {
  priorities_[priority.metadata.name] = priority;
  if (priority.globalDefault && (defaultPriority_.empty() || priority.value < priorities_[defaultPriority_].value)) {
    defaultPriority_ = priority.metadata.name;
  }
}

void Classes::add(const api::StorageClass& storage) {
  if (storage.isDefault() && (defaultStorage_ == nullptr || outranks(storage, *defaultStorage_)))
    defaultStorage_ = &storage;
}

void Classes::learnFrom(const api::Pod& stored) {
  const api::PodSpec& spec = stored.spec;
  if (dumpLacksPriorities_ && !spec.priorityClassName.empty() && !priorities_.contains(spec.priorityClassName)) {
    priorities_[spec.priorityClassName].value = stored.priority();
    priorities_[spec.priorityClassName].preemptionPolicy = spec.preemptionPolicy;
  }
  if (dumpLacksRuntimes_ && !spec.runtimeClassName.empty() && !runtimes_.contains(spec.runtimeClassName)) {
    runtimes_[spec.runtimeClassName].overhead = *spec.overhead;
  }
}

std::string Classes::applyPriority(api::PodSpec& spec, Warnings& warnings) const {
  if (spec.priorityClassName.empty()) spec.priorityClassName = defaultPriority_;
  std::int32_t value = 0;
  api::PreemptionPolicy policy = api::PreemptionPolicy::PreemptLowerPriority;
  if (const auto found = priorities_.find(spec.priorityClassName); found != priorities_.end()) {
    value = found->second.value;
    if (found->second.preemptionPolicy != api::PreemptionPolicy::Unset) policy = found->second.preemptionPolicy;
  } else if (!spec.priorityClassName.empty()) {
    if (dumpLacksPriorities_)
      warnOfMissingKind(api::PriorityClass::kKind, spec.priorityClassName, kTakenAsAbsent, warnings);
    return concat("no PriorityClass with name ", spec.priorityClassName, " was found");
  }
  const auto conflict = [](std::string_view field, const auto& given, const auto& computed) {
    return concat("the ", field, " (", given,
                  ") must not be provided in pod spec; priority admission controller computed ", computed,
                  " from the given PriorityClass name");
  };
  if (spec.priority.value_or(value) != value)
    return conflict("integer value of priority", spec.priority.value_or(0), value);
  if (spec.preemptionPolicy != api::PreemptionPolicy::Unset && spec.preemptionPolicy != policy) {
    return conflict("string value of PreemptionPolicy", nameOf(spec.preemptionPolicy), nameOf(policy));
  }
  spec.priority = value;
  spec.preemptionPolicy = policy;
  return "";
}

void Classes::applyPriority(api::NativePodGroup& group) const {
  const Symbol named = group.spec.priorityClassName;
  const auto found = priorities_.find(named.empty() ? defaultPriority_ : named);
  if (!group.spec.priority && found != priorities_.end()) group.spec.priority = found->second.value;
}

std::string Classes::applyRuntime(api::PodSpec& spec, Warnings& warnings) const {
  const Symbol name = spec.runtimeClassName;
  const auto found = runtimes_.find(name);
  if (!name.empty() && found == runtimes_.end()) {
    if (dumpLacksRuntimes_) warnOfMissingKind(api::RuntimeClass::kKind, name, kTakenAsAbsent, warnings);
    return concat("pod rejected: RuntimeClass ", goQuoted(name.text()), " not found");
  }
  if (!spec.overhead.empty() && (name.empty() || found->second.overhead.empty())) {
    return "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead";
  }
  if (name.empty()) return "";
  const api::RuntimeClass& runtime = found->second;
  if (runtime.metadata.name.empty()) {  // learnt from a pod
    warnOfMissingKind(api::RuntimeClass::kKind, name,
                      "gives the overhead of a pod that uses it, and no node selector or toleration", warnings);
  }
  if (!spec.overhead.empty() && *spec.overhead != runtime.overhead) {
    return "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead";
  }
  if (!runtime.overhead.empty()) spec.overhead = runtime.overhead;
  for (const auto& [key, value] : runtime.nodeSelector) {
    if (const Symbol* own = spec.nodeSelector->find(key); own != nullptr && *own != value) {
      return concat("conflict: runtimeClass.scheduling.nodeSelector[", key, "] = ", value, "; pod.spec.nodeSelector[",
                    key, "] = ", *own);
    }
    spec.nodeSelector.edit()[key] = value;
  }
  for (const api::Toleration& toleration : runtime.tolerations) {
    if (contains(spec.tolerations, toleration)) continue;
    spec.tolerations.edit().push_back(toleration);
  }
  return "";
}

void Classes::applyStorage(api::PersistentVolumeClaim& claim) const {
  if (!claim.namesClass() && defaultStorage_ != nullptr) claim.spec.storageClassName = defaultStorage_->metadata.name;
}

}  // namespace ksched::apiserver
