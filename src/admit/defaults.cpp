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
#include "base/lists.h"
#include "release/behaviour.h"

namespace ksched::admit {
namespace {

// A pod-level limit without a request: the containers' total if they ask for any, else the limit.
void defaultPodLevelRequests(api::PodSpec& spec, const release::Release& release) {
  if (spec.resources->limits.empty()) return;
  const api::ResourceList total = containerRequests(spec, release);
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
  std::vector<api::Requirement>& requirements = selector->matchExpressions;
  for (const Symbol key : keys) {
    if (!labels.contains(key)) continue;
    addOnce(requirements, {key, op, {labels.get(key)}});  // the copy of an admitted pod has it already
  }
}

void mergeTermKeys(api::PodAffinityTerm& term, const api::Labels& labels) {
  mergeKeys(term.labelSelector, term.matchLabelKeys, api::SelectorOperator::In, labels);
  mergeKeys(term.labelSelector, term.mismatchLabelKeys, api::SelectorOperator::NotIn, labels);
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

void applyDefaults(api::PodSpec& spec, const release::Release& release) {
  editContainers(spec, [&](api::Container& container) {
    fillFrom(container.resources.requests, container.resources.limits);
    for (api::ContainerPort& port : container.ports) {
      if (spec.hostNetwork && port.hostPort == 0) port.hostPort = port.containerPort;
    }
  });
  if (!release.has(release::Behaviour::PodLevelResources)) spec.resources = {};
  defaultPodLevelRequests(spec, release);
  if (spec.schedulerName.empty()) spec.schedulerName = api::kDefaultScheduler;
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
    api::Affinity merged = *pod.spec.affinity;
    for (api::PodAffinity* terms : {&merged.podAffinity, &merged.podAntiAffinity}) {
      for (api::PodAffinityTerm& term : terms->required) mergeTermKeys(term, pod.labels());
      for (api::WeightedPodAffinityTerm& term : terms->preferred) mergeTermKeys(term.podAffinityTerm, pod.labels());
    }
    if (merged != *pod.spec.affinity) pod.spec.affinity = std::move(merged);
  }
  if (release.has(release::Behaviour::AdmissionMergesSpreadKeys)) {
    std::vector<api::TopologySpreadConstraint> merged = *pod.spec.topologySpreadConstraints;
    for (api::TopologySpreadConstraint& one : merged) {
      mergeKeys(one.labelSelector, one.matchLabelKeys, api::SelectorOperator::In, pod.labels());
    }
    if (merged != *pod.spec.topologySpreadConstraints) pod.spec.topologySpreadConstraints = std::move(merged);
  }
}

void unmergeSpreadKeys(api::Pod& pod) {
  if (pod.spec.topologySpreadConstraints.empty()) return;
  for (api::TopologySpreadConstraint& one : pod.spec.topologySpreadConstraints.edit()) {
    if (!one.labelSelector) continue;
    for (const Symbol key : one.matchLabelKeys) {
      std::erase(one.labelSelector->matchExpressions,
                 api::Requirement{key, api::SelectorOperator::In, {pod.labels().get(key)}});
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
