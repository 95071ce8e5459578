#include "commands/steps/vpods.h"

#include <algorithm>
#include <limits>
#include <set>
#include <unordered_set>

#include "base/text.h"
#include "commands/steps/flags.h"
#include "load/vpod_policy.h"
#include "render/write_outcome.h"
#include "vreplica/settings.h"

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

template <class Enum>
std::optional<Enum> vpodChoice(const Invocation& invocation, const Flag& flag) {
  if (!invocation.has(flag)) return std::nullopt;
  constexpr auto kNames = namesOf(Enum{});
  return static_cast<Enum>(std::find(kNames.begin(), kNames.end(), invocation.value(flag)) - kNames.begin());
}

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

vreplica::Overrides overridesOf(const Invocation& invocation) {
  const std::string set = invocation.value(kVPodStatefulSet);
  const std::size_t slash = set.find('/');
  return {.ns = Symbol(slash == std::string::npos ? "" : set.substr(0, slash)),
          .spec = {.statefulSet = Symbol(set.substr(slash + 1)),
                   .podCapacity = vpodCount(invocation, kVPodCapacity, 1),
                   .algorithm = vpodChoice<api::VPodAlgorithm>(invocation, kVPodAlgorithm),
                   .vpodKind = vpodChoice<api::VPodKind>(invocation, kVPodKind),
                   .minReplicas = vpodCount(invocation, kVPodMinReplicas, 0),
                   .restarted = invocation.has(kVPodRestarted),
                   .schedulerPolicy = vpodPolicy(invocation, kVPodSchedulerPolicy),
                   .deschedulerPolicy = vpodPolicy(invocation, kVPodDeschedulerPolicy)}};
}

// Drops the vpods that -n and -l do not choose.
void keepChosenVPods(const Session& session, const vreplica::Problem& problem, outcome::VReplicaOutcome& all) {
  std::unordered_set<api::NamespacedName> chosen;
  for (const vreplica::VPod& vpod : problem.vpods) {
    if (session.selects(*vpod.object)) chosen.insert(vpod.key());
  }
  std::erase_if(all.vpods, [&](const outcome::VPodOutcome& vpod) { return !chosen.contains(vpod.key); });
}

}  // namespace

Flags vpodFlags() {
  return {kVPodStatefulSet, kVPodCapacity,  kVPodAlgorithm,       kVPodKind,
          kVPodMinReplicas, kVPodRestarted, kVPodSchedulerPolicy, kVPodDeschedulerPolicy};
}

bool wantsVPods(const Invocation& invocation, const api::Snapshot& snapshot) {
  return overridesOf(invocation) != vreplica::Overrides{} || !snapshot.all<api::VPodScheduler>().empty();
}

std::vector<std::string> policyConfigMaps(const Invocation& invocation, const api::Snapshot& files) {
  std::set<std::string> names{"config-kafka-scheduler", "config-kafka-descheduler", "config-scheduler",
                              "config-descheduler"};
  std::vector<api::VPodScheduler::Spec> specs{overridesOf(invocation).spec};
  for (const api::VPodScheduler* document : files.all<api::VPodScheduler>()) specs.push_back(document->spec);
  for (const api::VPodScheduler::Spec& spec : specs) {
    for (const std::optional<api::VPodPolicy>& policy : {spec.schedulerPolicy, spec.deschedulerPolicy}) {
      if (policy && !policy->configMap.empty()) names.insert(policy->configMap.str());
    }
  }
  return {names.begin(), names.end()};
}

std::vector<vreplica::VPod> allVPods(const Session& session) {
  const api::Snapshot& snapshot = session.snapshot();
  std::optional<api::VPodKind> kind = overridesOf(session.invocation()).spec.vpodKind;
  for (const api::VPodScheduler* document : snapshot.all<api::VPodScheduler>()) {
    if (!kind) kind = document->spec.vpodKind;
  }
  return vreplica::listVPods(snapshot, kind.value_or(vreplica::defaultKind(snapshot)), {});
}

vreplica::Problem vpodProblem(Session& session, const api::Object* about) {
  Warnings warnings;
  const api::VPodScheduler settings =
      vreplica::resolveSettings(session.snapshot(), overridesOf(session.invocation()), about, warnings);
  vreplica::Problem problem = vreplica::buildProblem(session.snapshot(), settings, load::readVPodPolicy, warnings);
  for (const Flag& flag : {kAddNodes, kDrainNodes, kRemoveNodes}) {
    if (!session.invocation().has(flag)) continue;
    warnings.push_back({"IdleVPodSetting", concat("vpods see the snapshot as it was read, without --", flag.name)});
  }
  session.warn(warnings);
  return problem;
}

std::shared_ptr<const outcome::VReplicaOutcome> scheduleVPods(Session& session, const vreplica::Problem& problem,
                                                              bool each, bool detail) {
  Warnings warnings;
  outcome::VReplicaOutcome all = vreplica::schedule(problem, {session.basis().seed, each, detail}, warnings);
  session.warn(warnings);
  keepChosenVPods(session, problem, all);
  return std::make_shared<outcome::VReplicaOutcome>(std::move(all));
}

outcome::Outcome& computeVPods(Session& session, outcome::Detail detail) {
  const bool each = session.invocation().has(kEach);
  return session.finish(
      {.vreplica = scheduleVPods(session, vpodProblem(session), each, detail == outcome::Detail::Full)});
}

Sides observeVPods(Session& session) {
  const vreplica::Problem problem = vpodProblem(session);
  auto status = std::make_shared<outcome::VReplicaOutcome>(vreplica::observed(problem));
  keepChosenVPods(session, problem, *status);
  const auto computed = scheduleVPods(session, problem, session.invocation().has(kEach), false);
  Sides sides{render::toTree({.vreplica = status}), render::toTree({.vreplica = computed})};
  // A status has only placements.
  for (doc::Tree& vpod : sides.expected.find("vpods")->children()) {
    vpod.erase("result");
    vpod.erase("pending");
  }
  return sides;
}

}  // namespace ksched::commands
