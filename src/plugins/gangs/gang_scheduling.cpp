#include "plugins/gangs/gang_scheduling.h"

#include <string>

#include "plugins/gangs/gang_rules.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

constexpr Duration kQuorumTimeout = minutes(5);

std::string missingPolicyReason(const Cluster& cluster, const api::Pod& pod, const Gang& gang) {
  if (gang.dialect == api::Dialect::Native) {
    return concat("waiting for pods's pod group ", goQuoted(gang.key.name.text()), " to appear in scheduling queue");
  }
  const api::WorkloadReference& reference = *pod.spec.workloadRef;
  const std::string workload = goQuoted(reference.name.text());
  if (cluster.find<api::Workload>(pod.metadata.ns, reference.name) == nullptr) {
    return concat("waiting for pods's workload ", workload, " to appear in scheduling queue");
  }
  return concat("pod group ", goQuoted(reference.podGroup.text()), " doesn't exist for a workload ", workload);
}

// A native PodGroup's pending members are known only to the scheduler that they ask for.
std::int32_t membersKnown(const Profile& profile, const Gang& gang) {
  if (gang.dialect != api::Dialect::Native) return gang.size();
  std::int32_t known = gang.assigned();
  for (const Symbol name : profile.allSchedulerNames) {
    if (const auto pending = gang.pendingByScheduler.find(name); pending != gang.pendingByScheduler.end()) {
      known += pending->second;
    }
  }
  return known;
}

}  // namespace

api::Dialect nativeDialect(const release::Release& release) {
  return release.has(release::Behaviour::PodGroupCycle) ? api::Dialect::Native : api::Dialect::Workload;
}

bool gatesHoldWholeGang(const release::Release& release, const Gang& gang) {
  return gang.dialect == api::Dialect::Native && gang.gated > 0 &&
         release.has(release::Behaviour::PodGroupIsQueueEntry);
}

Status GangScheduling::preEnqueue(const Context& context, PodId pod, Effects& /*effects*/) const {
  const Cluster& cluster = context.cluster;
  const Gang* gang = gangOf(cluster, cluster.pod(pod), nativeDialect(cluster.release()));
  if (gang == nullptr) return {};
  const api::GroupPolicy* policy = groupPolicy(cluster, *gang);
  if (policy == nullptr) return gangRefusal(missingPolicyReason(cluster, cluster.pod(pod), *gang));
  if (policy->gang && membersKnown(context.profile, *gang) < policy->gang->minCount) {
    return gangRefusal("waiting for minCount pods from a gang to appear in scheduling queue");
  }
  if (gatesHoldWholeGang(cluster.release(), *gang)) {
    // The real queue holds the whole group, and has no text for it.
    return gangRefusal("waiting for the scheduling gates of another pod in the pod group");
  }
  return {};
}

PermitResult GangScheduling::permit(const Cycle& cycle, NodeId /*node*/, Effects& effects) const {
  const Gang* gang = gangOf(cycle.cluster, cycle.pod, nativeDialect(cycle.release));
  if (gang == nullptr) return {};
  const api::GroupPolicy* policy = groupPolicy(cycle.cluster, *gang);
  if (policy == nullptr) return {.status = {Code::Error, missingPolicyReason(cycle.cluster, cycle.pod, *gang)}};
  if (!policy->gang) return {};
  if (gang->assigned() + 1 >= policy->gang->minCount) {
    allowWaiters(*gang, effects);
    return {};
  }

  activateSiblings(cycle, *gang, effects);
  if (gang->dialect == api::Dialect::Native) return waitAtPermit(kQuorumTimeout);
  // All the waiters share the deadline of the first.
  if (gang->memory != nullptr && gang->memory->permitDeadline > cycle.now) {
    return waitAtPermit(*gang->memory->permitDeadline - cycle.now);
  }
  reviseMemory(*gang, effects, [&](GangMemory& memory) { memory.permitDeadline = cycle.now + kQuorumTimeout; });
  return waitAtPermit(kQuorumTimeout);
}

}  // namespace ksched::plugins
