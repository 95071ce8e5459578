#include "scheduler/gangs/group_placement.h"

#include <algorithm>
#include <utility>

#include "framework/pipeline.h"
#include "framework/placement.h"
#include "release/behaviour.h"

namespace ksched::scheduler {
namespace {

GroupPlacement::Member placeMember(Loop& loop, const Profile& profile, PodId pod, bool mayPreempt) {
  Cluster& cluster = loop.cluster();
  Decision decision = runCycle(loop.context(profile), pod, {.runPostFilter = mayPreempt, .runPermit = false});
  GroupPlacement::Member member{pod, loop.describe(decision)};
  member.effects = decision.effects;
  if (decision.result == outcome::Result::Scheduled) {
    placeAsDecided(cluster, decision, Placed::Assumed);
    member.node = decision.node;
    member.reservations = std::move(decision.reservations);
    return member;
  }
  decision.cycle.reset();
  cluster.applyAll(decision.effects.edits);
  member.nominate = decision.nominate;
  member.victims = std::move(decision.victims);
  member.node = cluster.nodeId(decision.nominate.value_or(Symbol()));
  if (member.node) cluster.apply(placedOn(cluster.pod(pod), *decision.nominate, Placed::Assumed));
  return member;
}

}  // namespace

GroupPlacement placeGroup(Loop& loop, const QueuedGroup& group) {
  const bool asOne = loop.cluster().release().has(release::Behaviour::PodGroupIsQueueEntry);
  const std::int32_t assignedBefore = group.gang.assigned();
  GroupPlacement placement;
  const auto hopeless = [&] {
    const auto remaining = static_cast<std::int32_t>(group.members.size() - placement.tried.size());
    if (!asOne || group.gang.assigned() + remaining >= group.minCount) return false;
    if (placement.tried.empty()) placement.reasons.emplace_back(kGroupUnschedulable);
    placement.reasons.push_back(concat("minCount (", group.minCount, ") cannot be satisfied: ", group.gang.assigned(),
                                       " scheduled, ", remaining, " remaining"));
    return true;
  };

  while (!hopeless() && placement.tried.size() < group.members.size()) {
    placement.tried.push_back(placeMember(loop, group.profile, group.members[placement.tried.size()], !asOne));
    if (const outcome::PodOutcome& entry = placement.tried.back().entry; entry.result == outcome::Result::Error) {
      placement.code = Code::Error;
      placement.reasons = {concat("failed to schedule other pod from a pod group: ", entry.message)};
      break;
    }
  }
  if (!placement.reasons.empty()) return placement;

  const bool preempts = std::any_of(placement.tried.begin(), placement.tried.end(), [](const auto& member) {
    return member.node && member.entry.result != outcome::Result::Scheduled;
  });
  const bool enough = group.gang.assigned() > assignedBefore && group.gang.assigned() >= group.minCount;
  if (enough && !preempts) {
    placement.code = Code::Success;
    return placement;
  }
  placement.reasons.emplace_back(kGroupUnschedulable);
  if (enough) placement.reasons.emplace_back("pod group is waiting for preemption to complete");
  placement.awaitsVictims = enough;
  return placement;
}

}  // namespace ksched::scheduler
