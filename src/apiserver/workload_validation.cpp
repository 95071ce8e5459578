#include "api/field_error.h"
#include "api/workloads.h"
#include "apiserver/defaults.h"
#include "apiserver/selector_validation.h"
#include "apiserver/validation.h"
#include "base/text.h"
#include "release/behaviour.h"

namespace ksched::apiserver {
namespace {

std::string specField(const api::Object& workload) {
  return api::as<api::CronJob>(&workload) != nullptr ? "spec.jobTemplate.spec" : "spec";
}

constexpr std::string_view kNegative = "must be greater than or equal to 0";

void validateCount(std::optional<std::int32_t> value, std::string_view path, Faults& out) {
  if (value && *value < 0) out.push_back(api::invalidValue(path, *value, kNegative));
}

std::string invalidShare(std::string_view path, api::CountOrPercent share, std::string_view detail) {
  return share.percent ? api::invalidValue(path, concat(share.value, '%'), detail)
                       : api::invalidValue(path, share.value, detail);
}

void validateNotNegative(api::CountOrPercent share, std::string_view path, Faults& out) {
  if (share.value < 0) out.push_back(invalidShare(path, share, kNegative));
}

void validateShareOfWhole(api::CountOrPercent share, std::string_view path, Faults& out) {
  validateNotNegative(share, path, out);
  if (share.percent && share.value > 100) out.push_back(invalidShare(path, share, "must not be greater than 100%"));
}

void validateType(api::UpdateType type, api::UpdateType alternative, std::string_view path, Faults& out) {
  using enum api::UpdateType;
  if (type == Unset || type == RollingUpdate || type == alternative) return;
  out.push_back(api::unsupportedValue(path, nameOf(type), {nameOf(RollingUpdate), nameOf(alternative)}));
}

void validateDeploymentStrategy(const api::UpdateStrategy& strategy, Faults& out) {
  const std::string path = "spec.strategy.rollingUpdate";
  validateType(strategy.type, api::UpdateType::Recreate, "spec.strategy.type", out);
  if (strategy.type == api::UpdateType::Recreate && (strategy.maxSurge || strategy.maxUnavailable)) {
    out.push_back(api::forbiddenField(path, "may not be specified when strategy `type` is 'Recreate'"));
    return;
  }
  const api::CountOrPercent surge = strategy.maxSurge.value_or(kDefaultDeploymentShare);
  const api::CountOrPercent unavailable = strategy.maxUnavailable.value_or(kDefaultDeploymentShare);
  validateShareOfWhole(unavailable, path + ".maxUnavailable", out);
  validateNotNegative(surge, path + ".maxSurge", out);
  if (surge.value == 0 && unavailable.value == 0)
    out.push_back(invalidShare(path + ".maxUnavailable", unavailable, "may not be 0 when `maxSurge` is 0"));
}

// It either surges or takes pods away, and by default takes one away.
void validateDaemonSetStrategy(const api::UpdateStrategy& strategy, Faults& out) {
  const std::string path = "spec.updateStrategy.rollingUpdate";
  validateType(strategy.type, api::UpdateType::OnDelete, "spec.updateStrategy.type", out);
  if (strategy.type == api::UpdateType::OnDelete) return;
  const api::CountOrPercent surge = strategy.maxSurge.value_or(api::CountOrPercent{.value = 0});
  const api::CountOrPercent unavailable = strategy.maxUnavailable.value_or(api::CountOrPercent{.value = 1});
  validateShareOfWhole(unavailable, path + ".maxUnavailable", out);
  validateShareOfWhole(surge, path + ".maxSurge", out);
  if (surge.value != 0 && unavailable.value != 0) {
    out.push_back(invalidShare(path + ".maxSurge", surge, "may not be set when maxUnavailable is non-zero"));
  } else if (surge.value == 0 && unavailable.value == 0) {
    out.push_back(api::requiredValue(path + ".maxUnavailable", "cannot be 0 when maxSurge is 0"));
  }
}

void validateStatefulSet(const api::StatefulSet::Spec& spec, const release::Release& release, Faults& out) {
  if (spec.updateStrategy.type == api::UpdateType::Recreate && release.has(release::Behaviour::StatefulSetsRecreate))
    return;
  const api::UpdateStrategy& strategy = spec.updateStrategy;
  const std::string path = "spec.updateStrategy.rollingUpdate";
  validateType(strategy.type, api::UpdateType::OnDelete, "spec.updateStrategy.type", out);
  if (strategy.type == api::UpdateType::OnDelete && (strategy.partition != 0 || strategy.maxUnavailable))
    out.push_back(api::forbiddenField(path, "only allowed for updateStrategy 'RollingUpdate'"));
  validateCount(strategy.partition, path + ".partition", out);
  validateCount(spec.firstOrdinal, "spec.ordinals.start", out);
}

void validateJob(const api::Object& workload, Faults& out) {
  const api::JobSpec& job = *api::jobSpecOf(workload);
  const std::string path = specField(workload);
  validateCount(job.parallelism, path + ".parallelism", out);
  validateCount(job.completions, path + ".completions", out);
  const Symbol mode = job.completionMode;
  if (!mode.empty() && mode != "NonIndexed" && mode != "Indexed")
    out.push_back(api::unsupportedValue(path + ".completionMode", mode.text(), {"NonIndexed", "Indexed"}));
  // A Job with neither count gets 1 for both; a CronJob's template does not.
  const bool defaulted = !job.parallelism && api::as<api::Job>(&workload) != nullptr;
  if (mode == "Indexed" && !job.completions && !defaulted)
    out.push_back(api::requiredValue(path + ".completions", "when completion mode is Indexed"));
}

void validateOwnSelector(const api::Object& workload, Faults& out) {
  const std::string path = specField(workload);
  const api::ControllerSpec& spec = *api::controllerSpecOf(workload);
  const api::Labels& labels = *spec.podTemplate.metadata.labels;
  const bool isJob = api::jobSpecOf(workload) != nullptr;
  if (!spec.selector || spec.selector->empty()) {
    // A Job's is generated, and a ReplicationController's is its template's labels.
    const bool defaulted = isJob || (api::as<api::ReplicationController>(&workload) != nullptr && !labels.empty());
    if (!defaulted) out.push_back(api::requiredValue(path + ".selector"));
    return;
  }
  validateSelector(*spec.selector, path + ".selector", out);
  api::Labels generated = labels;
  if (isJob) addJobLabels(workload, generated);
  if (spec.selector->matches(labels) || spec.selector->matches(generated)) return;
  out.push_back(api::invalidValue(path + ".template.metadata.labels", toString(labels),
                                  "`selector` does not match template `labels`"));
}

// Its pods may not show a fault: there may be none, and a DaemonSet replaces their node affinity.
void validateOwnTemplate(const api::Object& workload, const release::Release& release, Faults& out) {
  const std::string path = specField(workload) + ".template.";
  api::PodTemplate source = api::controllerSpecOf(workload)->podTemplate;
  applyTemplateDefaults(source.spec, release);
  // Most releases store any StatefulSet, and refuse its pods.
  if (api::as<api::StatefulSet>(&workload) == nullptr) {
    for (const std::string& fault : validateTemplate(source, release)) out.push_back(path + fault);
  }
  if (!source.spec.activeDeadlineSeconds || api::jobSpecOf(workload) != nullptr) return;
  const api::Kind& kind = api::as<api::Deployment>(&workload) != nullptr ? api::ReplicaSet::kKind : workload.kind();
  out.push_back(api::forbiddenField(path + "spec.activeDeadlineSeconds",
                                    concat("activeDeadlineSeconds in ", kind.name, " is not Supported")));
}

}  // namespace

std::string countField(const api::Object& workload) {
  return specField(workload) + (api::jobSpecOf(workload) != nullptr ? ".parallelism" : ".replicas");
}

void validateWorkload(const api::Object& workload, const release::Release& release) {
  Faults faults;
  validateCount(api::controllerSpecOf(workload)->replicas, "spec.replicas", faults);
  if (api::jobSpecOf(workload) != nullptr) {
    validateJob(workload, faults);
  } else if (const auto* deployment = api::as<api::Deployment>(&workload)) {
    validateDeploymentStrategy(deployment->spec.strategy, faults);
  } else if (const auto* daemons = api::as<api::DaemonSet>(&workload)) {
    validateDaemonSetStrategy(daemons->spec.updateStrategy, faults);
  } else if (const auto* set = api::as<api::StatefulSet>(&workload)) {
    validateStatefulSet(set->spec, release, faults);
  }
  validateOwnSelector(workload, faults);
  validateOwnTemplate(workload, release, faults);
  if (!faults.empty()) throw InputError(workload.origin, concat(describe(workload), ": ", faults.front()));
}

}  // namespace ksched::apiserver
