#include "commands/steps/vpod_flags.h"

#include <limits>
#include <set>

#include "base/phrases.h"
#include "base/text.h"
#include "commands/steps/keys.h"
#include "load/kinds.h"

namespace ksched::commands {
namespace {

constexpr Flag kVPodStatefulSet{.name = "vpod-statefulset",
                                .value = Value::Text,
                                .valueName = "[NAMESPACE/]NAME",
                                .help = "The StatefulSet whose pods hold Knative's vreplicas"};
constexpr Flag kVPodCapacity{.name = "vpod-capacity",
                             .value = Value::Number,
                             .valueName = "N",
                             .help = "How many vreplicas one pod holds: the controller's POD_CAPACITY"};
constexpr Flag kVPodAlgorithm{.name = "vpod-algorithm",
                              .value = Value::Choice,
                              .choices = "current|policy|maxfillup",
                              .help = "How vreplicas are placed. policy and maxfillup are those of Knative 1.16.0"};
constexpr Flag kVPodKind{.name = "vpod-kind",
                         .value = Value::Choice,
                         .choices = "VPod|ConsumerGroup|KafkaSource",
                         .help = "The kind of the vpods, if not the first of these that the snapshot has"};
constexpr Flag kVPodMinReplicas{.name = "vpod-min-replicas",
                                .value = Value::Number,
                                .valueName = "N",
                                .help = "The fewest pods, and vreplicas of a vpod, with the algorithm current"};
constexpr Flag kVPodRestarted{.name = "vpod-restarted",
                              .help = "Ignore every vpod's status, as the algorithm current does after a restart"};
constexpr Flag kVPodSchedulerPolicy{.name = "vpod-scheduler-policy",
                                    .value = Value::Text,
                                    .valueName = "CONFIGMAP",
                                    .help = "The predicates and priorities that add vreplicas"};
constexpr Flag kVPodDeschedulerPolicy{.name = "vpod-descheduler-policy",
                                      .value = Value::Text,
                                      .valueName = "CONFIGMAP",
                                      .help = "The predicates and priorities that remove vreplicas"};

std::optional<std::int32_t> vpodCount(const Invocation& invocation, const Flag& flag, std::int32_t least) {
  if (!invocation.has(flag)) return std::nullopt;
  constexpr std::int32_t kMost = std::numeric_limits<std::int32_t>::max();
  const std::int64_t number = invocation.number(flag);
  if (number >= least && number <= kMost) return static_cast<std::int32_t>(number);
  throw InputError(concat("--", flag.name, " must be from ", least, " to ", withCommas(kMost)));
}

std::optional<api::VPodPolicy> vpodPolicy(const Invocation& invocation, const Flag& flag) {
  if (!invocation.has(flag)) return std::nullopt;
  if (invocation.value(flag).empty()) throw InputError(concat("--", flag.name, " needs the name of a ConfigMap"));
  return api::VPodPolicy{.configMap = Symbol(invocation.value(flag))};
}

}  // namespace

Flags vpodFlags() {
  return {kVPodStatefulSet, kVPodCapacity,  kVPodAlgorithm,       kVPodKind,
          kVPodMinReplicas, kVPodRestarted, kVPodSchedulerPolicy, kVPodDeschedulerPolicy};
}

knative::Overrides vpodOverrides(const Invocation& invocation) {
  const api::NamespacedName set = keyFrom(invocation.value(kVPodStatefulSet));
  return {.ns = set.ns,
          .spec = {.statefulSet = set.name,
                   .podCapacity = vpodCount(invocation, kVPodCapacity, 1),
                   .algorithm = invocation.choice<api::VPodAlgorithm>(kVPodAlgorithm),
                   .vpodKind = invocation.choice<api::VPodKind>(kVPodKind),
                   .minReplicas = vpodCount(invocation, kVPodMinReplicas, 0),
                   .restarted = invocation.has(kVPodRestarted),
                   .schedulerPolicy = vpodPolicy(invocation, kVPodSchedulerPolicy),
                   .deschedulerPolicy = vpodPolicy(invocation, kVPodDeschedulerPolicy)}};
}

bool wantsVPods(const Invocation& invocation, const api::Snapshot& snapshot) {
  return vpodOverrides(invocation) != knative::Overrides{} || !snapshot.all<api::VPodScheduler>().empty();
}

std::vector<std::string> policyConfigMaps(const Invocation& invocation, const api::Snapshot& files) {
  const std::vector<std::string_view>& usual = load::entryOf(api::KafkaSource::kKind).configMaps.names;
  std::set<std::string> names(usual.begin(), usual.end());
  std::vector<api::VPodScheduler::Spec> specs{vpodOverrides(invocation).spec};
  for (const api::VPodScheduler* document : files.all<api::VPodScheduler>()) specs.push_back(document->spec);
  for (const api::VPodScheduler::Spec& spec : specs) {
    for (const std::optional<api::VPodPolicy>& policy : {spec.schedulerPolicy, spec.deschedulerPolicy}) {
      if (policy && !policy->configMap.empty()) names.insert(policy->configMap.str());
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace ksched::commands
