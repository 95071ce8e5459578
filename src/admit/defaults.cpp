#include "admit/defaults.h"

#include <algorithm>
#include <memory>

#include "admit/containers.h"
#include "admit/usage.h"
#include "api/namespace.h"
#include "api/node.h"
#include "api/policies.h"
#include "api/storage.h"
#include "api/well_known.h"
#include "release/behaviour.h"

namespace ksched::admit {
namespace {

void roundUpToMillis(api::ResourceRequirements& resources) {
  constexpr api::Quantity::Nanos kMilli = 1'000'000;
  for (api::ResourceList* list : {&resources.requests, &resources.limits}) {
    for (const auto& [name, amount] : *list) {
      if (amount.nanos() % kMilli != 0) (*list)[name] = api::Quantity::ofMillis(amount.milliValue(), amount.format());
    }
  }
}

// A pod-level limit without a request: the containers' total if they ask for any, else the limit.
void defaultPodLevelRequests(api::PodSpec& spec, const release::Release& release) {
  if (spec.resources->limits.empty()) return;
  const api::ResourceList total = containerTotals(spec, release).requests;
  api::ResourceRequirements& resources = spec.resources.edit();
  for (const Symbol name : {api::kCpu, api::kMemory}) {
    if (total.contains(name) && !resources.requests.contains(name)) resources.requests[name] = total.get(name);
  }
  for (const auto& [name, limit] : resources.limits) {
    if (api::isPodLevelResource(name) && !resources.requests.contains(name)) resources.requests[name] = limit;
  }
}

void mergeKeys(std::optional<api::LabelSelector>& selector, const std::vector<Symbol>& keys, api::SelectorOperator op,
               const api::Labels& labels) {
  if (!selector) return;
  for (const Symbol key : keys) {
    if (labels.contains(key)) selector->matchExpressions.push_back({key, op, {labels.get(key)}});
  }
}

// Any one value will do, for the pod's label may have changed since.
bool looksMerged(const api::Requirement& requirement, Symbol key, api::SelectorOperator op) {
  return requirement.key == key && requirement.op == op && requirement.values.size() == 1;
}

void dropMergedKeys(const api::LabelSelector& selector, std::vector<Symbol>& keys, api::SelectorOperator op) {
  for (const api::Requirement& one : selector.matchExpressions)
    std::erase_if(keys, [&](Symbol key) { return looksMerged(one, key, op); });
}

// Calls change(term) on each pod affinity and anti-affinity term. They stay shared if none changes.
template <class Change>
void editTerms(api::PodSpec& spec, Change change) {
  api::Affinity edited = *spec.affinity;
  for (api::PodAffinity* terms : {&edited.podAffinity, &edited.podAntiAffinity}) {
    for (api::PodAffinityTerm& term : terms->required) change(term);
    for (api::WeightedPodAffinityTerm& term : terms->preferred) change(term.podAffinityTerm);
  }
  if (edited != *spec.affinity) spec.affinity = std::move(edited);
}

api::ObjectPtr limitRangeWithDefaults(api::LimitRange range) {
  for (api::LimitRangeItem& item : range.limits) {
    if (item.type != "Container") continue;
    fillFrom(item.defaultLimit, item.max);
    fillFrom(item.defaultRequest, item.defaultLimit);
    fillFrom(item.defaultRequest, item.min);
  }
  return std::make_shared<api::LimitRange>(std::move(range));
}

}  // namespace

void applyTemplateDefaults(api::PodSpec& spec, const release::Release& release) {
  editContainers(spec, [](api::Container& container) { roundUpToMillis(container.resources); });
  if (!release.has(release::Behaviour::PodLevelResources)) spec.resources = {};
  if (spec.resources.isSet()) roundUpToMillis(spec.resources.edit());
  if (spec.schedulerName.empty()) spec.schedulerName = api::kDefaultScheduler;
}

void applyDefaults(api::PodSpec& spec, const release::Release& release) {
  applyTemplateDefaults(spec, release);
  editContainers(spec, [&](api::Container& container) {
    fillFrom(container.resources.requests, container.resources.limits);
    for (api::ContainerPort& port : container.ports) {
      if (spec.hostNetwork && port.hostPort == 0) port.hostPort = port.containerPort;
    }
  });
  defaultPodLevelRequests(spec, release);
}

void addDefaultTolerations(api::PodSpec& spec) {
  constexpr std::int64_t kSeconds = 300;
  for (const std::string_view key : {"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"}) {
    const bool has = std::any_of(spec.tolerations.begin(), spec.tolerations.end(), [&](const api::Toleration& one) {
      return (one.key.empty() || one.key == key) &&
             (one.effect == api::TaintEffect::Unset || one.effect == api::TaintEffect::NoExecute);
    });
    if (has) continue;
    spec.tolerations.edit().push_back(
        {Symbol(key), api::TolerationOperator::Exists, {}, api::TaintEffect::NoExecute, kSeconds});
  }
}

void mergeLabelKeys(api::Pod& pod, const release::Release& release) {
  if (release.has(release::Behaviour::AdmissionMergesAffinityKeys)) {
    editTerms(pod.spec, [&](api::PodAffinityTerm& term) {
      mergeKeys(term.labelSelector, term.matchLabelKeys, api::SelectorOperator::In, pod.labels());
      mergeKeys(term.labelSelector, term.mismatchLabelKeys, api::SelectorOperator::NotIn, pod.labels());
    });
  }
  if (release.has(release::Behaviour::AdmissionMergesSpreadKeys)) {
    std::vector<api::TopologySpreadConstraint> merged = *pod.spec.topologySpreadConstraints;
    for (api::TopologySpreadConstraint& one : merged) {
      mergeKeys(one.labelSelector, one.matchLabelKeys, api::SelectorOperator::In, pod.labels());
    }
    if (merged != *pod.spec.topologySpreadConstraints) pod.spec.topologySpreadConstraints = std::move(merged);
  }
}

void avoidSecondMerge(api::Pod& pod) {
  // The scheduler reads only a term's selector, so that stays. Of a spread constraint it reads the keys too.
  editTerms(pod.spec, [](api::PodAffinityTerm& term) {
    if (!term.labelSelector) return;
    dropMergedKeys(*term.labelSelector, term.matchLabelKeys, api::SelectorOperator::In);
    dropMergedKeys(*term.labelSelector, term.mismatchLabelKeys, api::SelectorOperator::NotIn);
  });
  if (pod.spec.topologySpreadConstraints.empty()) return;
  for (api::TopologySpreadConstraint& one : pod.spec.topologySpreadConstraints.edit()) {
    for (const Symbol key : one.matchLabelKeys) {
      if (!one.labelSelector || !pod.labels().contains(key)) continue;
      std::erase_if(one.labelSelector->matchExpressions,
                    [&](const api::Requirement& test) { return looksMerged(test, key, api::SelectorOperator::In); });
    }
  }
}

api::ObjectPtr withDefaults(const api::ObjectPtr& object) {
  if (const auto* range = api::as<api::LimitRange>(object)) return limitRangeWithDefaults(*range);
  if (const auto* node = api::as<api::Node>(object); node != nullptr && node->status.allocatable.empty()) {
    auto copy = std::make_shared<api::Node>(*node);
    copy->status.allocatable = node->status.capacity;
    return copy;
  }
  if (const auto* volume = api::as<api::PersistentVolume>(object); volume != nullptr && volume->status.phase.empty()) {
    auto copy = std::make_shared<api::PersistentVolume>(*volume);
    copy->status.phase = Symbol("Available");
    return copy;
  }
  if (api::as<api::Namespace>(object) == nullptr) return object;
  const std::shared_ptr<api::Object> copy = object->clone();
  copy->metadata.labels.edit()[Symbol("kubernetes.io/metadata.name")] = object->metadata.name;
  return copy;
}

}  // namespace ksched::admit
