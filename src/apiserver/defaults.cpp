#include "apiserver/defaults.h"

#include <algorithm>
#include <memory>

#include "api/namespace.h"
#include "api/node.h"
#include "api/policies.h"
#include "api/storage.h"
#include "api/well_known.h"
#include "apiserver/containers.h"
#include "apiserver/usage.h"
#include "base/hash.h"
#include "base/text.h"
#include "release/behaviour.h"

namespace ksched::apiserver {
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

Symbol newRevision(const api::Object& workload) {
  constexpr std::uint64_t kSixDigits = 1'000'000;
  return Symbol(concat("new", mix(workload.metadata.ns.hash(), workload.metadata.name.hash()) % kSixDigits));
}

void addJobLabels(const api::Object& job, api::Labels& labels) {
  for (const std::string_view prefix : {"", "batch.kubernetes.io/"}) {
    labels[Symbol(concat(prefix, "job-name"))] = job.metadata.name;
    labels[Symbol(concat(prefix, "controller-uid"))] = newRevision(job);
  }
}

}  // namespace ksched::apiserver
