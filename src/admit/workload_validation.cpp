#include "admit/validation.h"
#include "api/workloads.h"
#include "base/text.h"

namespace ksched::admit {
namespace {

std::string specField(const api::Object& workload) {
  return api::as<api::CronJob>(&workload) != nullptr ? "spec.jobTemplate.spec" : "spec";
}

void requireNotNegative(const api::Object& workload, std::string_view field, std::optional<std::int32_t> value) {
  if (!value || *value >= 0) return;
  throw api::badField(workload, field, concat("Invalid value: ", *value, ": must be greater than or equal to 0"));
}

void validateStrategy(const api::Object& workload, const std::string& field, const api::UpdateStrategy& strategy,
                      api::UpdateType foreign) {
  if (strategy.type == foreign) {
    throw api::badField(workload, field + ".type", concat("Unsupported value: ", goQuoted(nameOf(foreign))));
  }
  const auto valueOf = [](const std::optional<api::CountOrPercent>& amount) {
    return amount ? std::optional(amount->value) : std::nullopt;
  };
  requireNotNegative(workload, field + ".rollingUpdate.maxSurge", valueOf(strategy.maxSurge));
  requireNotNegative(workload, field + ".rollingUpdate.maxUnavailable", valueOf(strategy.maxUnavailable));
  requireNotNegative(workload, field + ".rollingUpdate.partition", strategy.partition);
  if (valueOf(strategy.maxSurge) == 0 && valueOf(strategy.maxUnavailable) == 0) {
    throw api::badField(workload, field + ".rollingUpdate.maxUnavailable", "may not be 0 when `maxSurge` is 0");
  }
}

}  // namespace

std::string countField(const api::Object& workload) {
  return specField(workload) + (api::jobSpecOf(workload) != nullptr ? ".parallelism" : ".replicas");
}

void validateWorkload(const api::Object& workload) {
  const api::ControllerSpec& spec = *api::controllerSpecOf(workload);
  requireNotNegative(workload, "spec.replicas", spec.replicas);
  if (const api::JobSpec* job = api::jobSpecOf(workload)) {
    requireNotNegative(workload, countField(workload), job->parallelism);
    requireNotNegative(workload, specField(workload) + ".completions", job->completions);
    return;
  }
  if (workload.kind().group() == "apps" && (!spec.selector || spec.selector->empty())) {
    throw api::badField(workload, "spec.selector", "Required value");
  }
  if (spec.selector && !spec.selector->matches(*spec.podTemplate.metadata.labels)) {
    throw api::badField(workload, "spec.template.metadata.labels", "`selector` does not match template `labels`");
  }
  if (const auto* deployment = api::as<api::Deployment>(&workload)) {
    validateStrategy(workload, "spec.strategy", deployment->spec.strategy, api::UpdateType::OnDelete);
  } else if (const auto* daemons = api::as<api::DaemonSet>(&workload)) {
    validateStrategy(workload, "spec.updateStrategy", daemons->spec.updateStrategy, api::UpdateType::Recreate);
  } else if (const auto* set = api::as<api::StatefulSet>(&workload)) {
    validateStrategy(workload, "spec.updateStrategy", set->spec.updateStrategy, api::UpdateType::Recreate);
    requireNotNegative(workload, "spec.ordinals.start", set->spec.firstOrdinal);
  }
}

}  // namespace ksched::admit
