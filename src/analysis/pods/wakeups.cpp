#include "analysis/pods/wakeups.h"

#include <algorithm>
#include <utility>

#include "base/lists.h"
#include "queue/notices.h"
#include "queue/subscriptions.h"

namespace ksched::analysis {
namespace {

struct Telltales {
  std::string_view plugin;
  std::vector<std::string_view> phrases;
};

// A condition keeps only the message, in the words of whichever release wrote it.
std::vector<Symbol> rejectorsNamedBy(std::string_view message) {
  static const std::vector<Telltales> telltales = {
      {"NodeUnschedulable", {"were unschedulable"}},
      {"TaintToleration", {"untolerated taint", "had taint"}},
      {"NodeAffinity", {"Pod's node affinity", "scheduler-enforced", "[NodeAffinity]", "affinity terms conflict"}},
      {"NodePorts", {"free ports"}},
      {"NodeResourcesFit", {"Insufficient ", "Too many pods"}},
      {"VolumeRestrictions", {"no available disk", "ReadWriteOncePod", "available: persistentvolumeclaim \""}},
      {"NodeVolumeLimits", {"max volume count", "CSI driver is not installed"}},
      {"VolumeBinding",
       {"volume node affinity", "PersistentVolume's node affinity", "persistent volumes to bind", "unbound immediate",
        "enough free storage", "non-existent", "ephemeral volume controller"}},
      {"VolumeZone", {"no available volume zone"}},
      {"PodTopologySpread", {"topology spread constraints"}},
      {"InterPodAffinity", {"affinity rules"}},
      {"DynamicResources", {"cannot allocate all claims", "resourceclaim", "device class"}},
      {"NodeDeclaredFeatures", {"required features"}},
      {"Coscheduling",
       {"pre-filter pod", "resource gap", "failed recently", "PodGroup not found", "optimistic rejection",
        "rejection in Unreserve", "plugin Coscheduling"}},
      {"GangScheduling", {"plugin GangScheduling"}},
  };
  const std::string_view beforePreemption = message.substr(0, message.find("preemption:"));
  const auto occurs = [&](std::string_view phrase) { return beforePreemption.find(phrase) != std::string_view::npos; };
  std::vector<Symbol> rejectors;
  for (const auto& [plugin, phrases] : telltales) {
    if (std::any_of(phrases.begin(), phrases.end(), occurs)) rejectors.emplace_back(plugin);
  }
  return rejectors;
}

void addTrigger(std::vector<Wakeups::Trigger>& triggers, Wakeups::Trigger trigger) {
  for (Wakeups::Trigger& other : triggers) {
    if (other.events == trigger.events && other.rule == trigger.rule)
      return other.plugins.push_back(trigger.plugins[0]);
  }
  triggers.push_back(std::move(trigger));
}

}  // namespace

std::optional<Wakeups> wakeupsOf(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod,
                                 const outcome::PodOutcome& now) {
  const api::Pod& object = cluster.pod(pod);
  const api::Condition* recorded = api::scheduledCondition(object);
  if (!object.pending() || now.result != outcome::Result::Scheduled || recorded == nullptr ||
      recorded->reason != "Unschedulable") {
    return std::nullopt;
  }
  const release::Release& release = cluster.release();
  Wakeups wakeups{.recordedAt = recorded->lastTransitionTime,
                  .rejectors = rejectorsNamedBy(recorded->message.text()),
                  .anyOwnChange = !queue::hintsSeeEveryPodEvent(release),
                  .flushAfter = scheduler.maxInUnschedulablePods};
  for (const auto& [plugin, registration] : queue::subscriptionsOf(*scheduler.profileFor(object), release)) {
    if (!contains(wakeups.rejectors, plugin)) continue;
    const Actions sent = queue::sentOf(*registration.kind, registration.actions, release);
    if (sent == 0) continue;
    addTrigger(wakeups.triggers, {{plugin}, eventNames(*registration.kind, sent), registration.hint.rule});
    wakeups.preCheck = wakeups.preCheck || (registration.kind == &api::Node::kKind && queue::hasPreCheck(release));
  }
  return wakeups;
}

}  // namespace ksched::analysis
