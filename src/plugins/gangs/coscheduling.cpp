#include "plugins/gangs/coscheduling.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "framework/cycle.h"
#include "plugins/gangs/gang_rules.h"
#include "plugins/gangs/min_resources.h"

namespace ksched::plugins {
namespace {

constexpr std::int64_t kDefaultPermitSeconds = 60;
constexpr int kDefaultRejectPercentage = 10;

// Keeps absurd arguments from overflowing the clock.
Duration boundedSeconds(std::int64_t count) { return seconds(std::min<std::int64_t>(count, INT32_MAX)); }

// Null also if the pod's PodGroup is missing.
const Gang* gangWithPodGroup(const Cluster& cluster, const api::Pod& pod) {
  const Gang* gang = gangOf(cluster, pod, api::Dialect::SchedulerPlugins);
  return gang != nullptr && gang->object != nullptr ? gang : nullptr;
}

const api::PodGroupSpec& podGroupSpec(const Gang& gang) { return api::as<api::PodGroup>(gang.object)->spec; }

bool stillHolds(const Gang& gang, std::optional<Time> GangMemory::* until, Time now) {
  return gang.memory != nullptr && gang.memory->*until > now;
}

Time timeInQueue(const Cluster& cluster, const QueuedPod& queued) {
  const Gang* gang = gangWithPodGroup(cluster, cluster.pod(queued.id));
  if (gang == nullptr) return queued.firstQueued;
  if (gang->memory != nullptr && gang->memory->lastFailure) return *gang->memory->lastFailure;
  // A manifest would be created about when its pods enter the queue.
  return gang->object->metadata.creationTimestamp.value_or(queued.firstQueued);
}

}  // namespace

Coscheduling::Coscheduling(const api::CoschedulingArgs& args)
    : permitWait_(boundedSeconds(args.permitWaitingTimeSeconds.value_or(0) != 0 ? *args.permitWaitingTimeSeconds
                                                                                : kDefaultPermitSeconds)),
      backoff_(boundedSeconds(args.podGroupBackoffSeconds.value_or(0))),
      toleratedShortfall_(static_cast<double>(args.podGroupRejectPercentage.value_or(kDefaultRejectPercentage)) / 100) {
}

bool Coscheduling::goesFirst(const Cluster& cluster, const QueuedPod& a, const QueuedPod& b) const {
  const api::Pod& first = cluster.pod(a.id);
  const api::Pod& second = cluster.pod(b.id);
  if (first.priority() != second.priority()) return first.priority() > second.priority();
  const Time firstTime = timeInQueue(cluster, a);
  const Time secondTime = timeInQueue(cluster, b);
  return firstTime != secondTime ? firstTime < secondTime : api::ByKey()(first.key(), second.key());
}

Prepared Coscheduling::prepareFilter(const Cycle& cycle, Effects& effects) const {
  const Gang* gang = gangWithPodGroup(cycle.cluster, cycle.pod);
  if (gang == nullptr) return {};
  const api::PodGroupSpec& spec = podGroupSpec(*gang);
  const Symbol pod = cycle.pod.metadata.name;

  if (stillHolds(*gang, &GangMemory::backoffUntil, cycle.now)) {
    return gangRefusal(concat("podGroup ", toString(gang->key), " failed recently"));
  }
  if (gang->size() < spec.minMember) {
    return gangRefusal(concat("pre-filter pod ", pod, " cannot find enough sibling pods, current pods number: ",
                              gang->size(), ", minMember of group: ", spec.minMember));
  }
  if (gang->size() - gang->gated < spec.minMember) {
    return gangRefusal(concat("pre-filter pod ", pod, " cannot proceed due to gated pods in the same PodGroup"));
  }
  if (!spec.minResources || stillHolds(*gang, &GangMemory::resourcesCoveredUntil, cycle.now)) return {};

  const api::ResourceList gap = resourceGap(cycle.cluster, *gang, spec);
  if (!gap.empty()) return gangRefusal(concat("resource gap: ", goDump(gap)));
  reviseMemory(*gang, effects, [&](GangMemory& memory) { memory.resourcesCoveredUntil = cycle.now + permitWait_; });
  return {};
}

PostFilterResult Coscheduling::postFilter(Cycle& cycle, const Failure& /*failure*/, Effects& effects) const {
  const Gang* gang = gangWithPodGroup(cycle.cluster, cycle.pod);
  if (gang == nullptr) return {.status = {Code::Unschedulable, "can not find pod group"}};
  const std::int32_t minimum = podGroupSpec(*gang).minMember;
  if (gang->assigned() >= minimum) return {};
  if (static_cast<double>(minimum - gang->assigned()) / minimum <= toleratedShortfall_) return {};

  failGang(*gang, cycle.now, "optimistic rejection in PostFilter", effects);
  if (backoff_.nanos > 0 && gang->size() >= minimum && !stillHolds(*gang, &GangMemory::backoffUntil, cycle.now)) {
    reviseMemory(*gang, effects, [&](GangMemory& memory) { memory.backoffUntil = cycle.now + backoff_; });
  }
  return {.status = {Code::Unschedulable, concat("PodGroup ", toString(gang->key), " gets rejected due to Pod ",
                                                 cycle.pod.metadata.name, " is unschedulable even after PostFilter")}};
}

PermitResult Coscheduling::permit(const Cycle& cycle, NodeId /*node*/, Effects& effects) const {
  const Gang* gang = gangOf(cycle.cluster, cycle.pod, api::Dialect::SchedulerPlugins);
  if (gang == nullptr) return {};
  if (gang->object == nullptr) return {.status = {Code::Unschedulable, "PodGroup not found"}};
  const api::PodGroupSpec& spec = podGroupSpec(*gang);
  const bool complete = gang->assigned() + 1 >= spec.minMember;

  if (const GangMemory* past = gang->memory; past != nullptr && past->lastFailure) {
    if (complete || past->waitersRejected) {
      reviseMemory(*gang, effects, [&](GangMemory& memory) {
        memory.waitersRejected = false;
        if (complete) memory.lastFailure.reset();
      });
    }
    effects.reorder = effects.reorder || complete;
  }
  if (complete) {
    allowWaiters(*gang, effects);
    return {};
  }
  if (gang->assigned() == 0) activateSiblings(cycle, *gang, effects);
  const std::int32_t ownWait = spec.scheduleTimeoutSeconds.value_or(0);
  return waitAtPermit(ownWait != 0 ? seconds(ownWait) : permitWait_);
}

void Coscheduling::unreserve(const Context& context, PodId pod, Effects& effects) const {
  const Gang* gang = gangWithPodGroup(context.cluster, context.cluster.pod(pod));
  if (gang == nullptr) return;
  // Each waiter that one failure rejects comes here, and would reject all the others again.
  if (gang->memory != nullptr && gang->memory->waitersRejected && gang->memory->lastFailure == context.now) return;
  failGang(*gang, context.now, "rejection in Unreserve", effects);
}

void Coscheduling::failGang(const Gang& gang, Time now, const char* reason, Effects& effects) const {
  for (const PodId waiter : gang.waiting) effects.reject.push_back({waiter, name, reason});
  // A gang that also failed in the cycle before is already behind everything else of its priority.
  const bool alreadyLast =
      gang.memory != nullptr && gang.memory->lastFailure && now - *gang.memory->lastFailure == milliseconds(1);
  effects.reorder = effects.reorder || !alreadyLast;
  reviseMemory(gang, effects, [&](GangMemory& memory) {
    memory.lastFailure = now;
    memory.waitersRejected = true;
    memory.resourcesCoveredUntil.reset();
  });
}

}  // namespace ksched::plugins
