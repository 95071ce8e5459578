#include "actors/knative/problem.h"

#include <string>
#include <string_view>
#include <utility>

#include "actors/knative/settings.h"
#include "api/object.h"
#include "api/workloads.h"
#include "base/input_error.h"
#include "base/symbol.h"
#include "base/text.h"
#include "base/warning.h"
#include "load/vpod_policy.h"

namespace ksched::knative {
namespace {

InputError absentObject(const api::VPodScheduler& settings, std::string_view field, const api::Kind& kind,
                        Symbol name) {
  const api::NamespacedName key{settings.metadata.ns, name};
  return api::badField(
      settings, field,
      concat("the snapshot has no ", kind.name, ' ', toString(key), "; add it with: kubectl -n ",
             shellWord(key.ns.text()), " get ", kind.resource, ' ', shellWord(name.text()), " -o yaml"));
}

class PolicyFinder {
 public:
  PolicyFinder(const Cluster& cluster, const api::VPodScheduler& settings) : cluster_(cluster), settings_(settings) {}

  // `role` is "scheduler" or "descheduler".
  const api::ConfigMap* defaultConfigMap(std::string_view role) const {
    const api::ConfigMap* kafka = configMap(Symbol(concat("config-kafka-", role)));
    return kafka != nullptr ? kafka : configMap(Symbol(concat("config-", role)));
  }

  std::optional<Policy> find(const std::optional<api::VPodPolicy>& stated, std::string_view role,
                             Warnings& warnings) const {
    const std::string field = concat("spec.", role, "Policy");
    if (stated && stated->configMap.empty()) {
      return compile(*stated, concat(api::describe(settings_), ": ", field), warnings);
    }
    if (stated && !(stated->predicates.empty() && stated->priorities.empty())) {
      throw api::badField(settings_, field, "takes either configMap or the lists, not both");
    }
    const api::ConfigMap* holder = stated ? configMap(stated->configMap) : defaultConfigMap(role);
    if (holder != nullptr) return compile(load::readVPodPolicy(*holder), api::describe(*holder), warnings);
    if (stated) throw absentObject(settings_, field + ".configMap", api::ConfigMap::kKind, stated->configMap);
    return std::nullopt;
  }

 private:
  const api::ConfigMap* configMap(Symbol name) const {
    return cluster_.find<api::ConfigMap>(settings_.metadata.ns, name);
  }

  const Cluster& cluster_;
  const api::VPodScheduler& settings_;
};

void addPolicies(Problem& problem, const PolicyFinder& finder, const api::VPodScheduler& settings, Warnings& warnings) {
  std::optional<Policy> scheduling = finder.find(settings.spec.schedulerPolicy, "scheduler", warnings);
  if (!scheduling) {
    throw missingSetting(settings,
                         concat("algorithm policy needs a scheduler policy, and namespace ", settings.metadata.ns,
                                " has no ConfigMap config-kafka-scheduler or "
                                "config-scheduler. Name one with --vpod-scheduler-policy"));
  }
  problem.scheduling = std::move(*scheduling);
  problem.descheduling = finder.find(settings.spec.deschedulerPolicy, "descheduler", warnings);
  if (problem.scheduling.find(PredicateRule::PodFitsResources) == nullptr) {
    warnings.push_back({"CapacityNotEnforced",
                        "the scheduler policy lacks the predicate PodFitsResources, so "
                        "nothing stops a pod from being filled past podCapacity"});
  }
}

void warnOfIdleSettings(const api::VPodScheduler::Spec& spec, const PolicyFinder& finder, Warnings& warnings) {
  const api::VPodAlgorithm algorithm = algorithmOf(spec);
  if (algorithm != api::VPodAlgorithm::Current && (spec.minReplicas.value_or(0) != 0 || spec.restarted)) {
    warnings.push_back(
        {"IdleVPodSetting", concat("algorithm ", nameOf(algorithm), " reads neither minReplicas nor restarted")});
  }
  if (algorithm == api::VPodAlgorithm::Policy) return;
  if (spec.schedulerPolicy || spec.deschedulerPolicy) {
    warnings.push_back({"IdleVPodSetting", concat("algorithm ", nameOf(algorithm), " reads no policy")});
  } else if (const api::ConfigMap* unread = finder.defaultConfigMap("scheduler");
             unread != nullptr && !spec.algorithm) {
    warnings.push_back({"IdleVPodSetting", concat(api::describe(*unread),
                                                  " is not read by the default algorithm, "
                                                  "current; if your controller uses it, choose the algorithm policy")});
  }
}

void warnOfForeignPods(const Problem& problem, Warnings& warnings) {
  const Symbol statefulSet = problem.fleet.statefulSet().name;
  for (const VPod& vpod : problem.vpods) {
    for (const Placement& placement : vpod.status) {
      if (statefulSet == statefulSetOf(placement)) continue;
      warnings.push_back({"ForeignPlacement", concat(api::describe(*vpod.object), " is placed on ", placement.pod,
                                                     ", which is no pod of StatefulSet ", statefulSet,
                                                     "; the scheduler goes by the ordinal alone")});
      return;
    }
  }
}

}  // namespace

Problem buildProblem(const Cluster& cluster, const api::VPodScheduler& settings, Warnings& warnings) {
  const api::VPodScheduler::Spec& spec = settings.spec;
  if (podCapacityOf(spec) < 1) throw api::badField(settings, "spec.podCapacity", "must be at least 1");
  if (spec.minReplicas.value_or(0) < 0) throw api::badField(settings, "spec.minReplicas", "must not be negative");
  const auto* set = cluster.find<api::StatefulSet>(settings.metadata.ns, spec.statefulSet);
  if (set == nullptr) throw absentObject(settings, "spec.statefulSet", api::StatefulSet::kKind, spec.statefulSet);

  const api::VPodAlgorithm algorithm = algorithmOf(spec);
  Problem problem{.algorithm = algorithm,
                  .capacity = podCapacityOf(spec),
                  .minReplicas = spec.minReplicas.value_or(0),
                  .restarted = spec.restarted,
                  .fleet = Fleet(cluster, *set, algorithm),
                  .vpods = listVPods(cluster, spec.vpodKind.value_or(defaultKind(cluster)), spec.statefulSet)};
  const PolicyFinder finder(cluster, settings);
  if (algorithm == api::VPodAlgorithm::Policy) addPolicies(problem, finder, settings, warnings);
  warnOfIdleSettings(spec, finder, warnings);
  warnOfForeignPods(problem, warnings);
  if (problem.vpods.empty()) {
    warnings.push_back({"MissingKind", concat("the snapshot has no vpod for StatefulSet ", toString(set->key()),
                                              "; add them with: kubectl get consumergroups,kafkasources -A -o yaml")});
  }
  if (const Symbol node = problem.fleet.absentNode(); !node.empty()) {
    warnings.push_back({"MissingKind", concat("the snapshot has no Node ", node,
                                              ", which makes every vpod an Error; "
                                              "if the node exists, add it with: kubectl get nodes -o yaml")});
  }
  return problem;
}

}  // namespace ksched::knative
