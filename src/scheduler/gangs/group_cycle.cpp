#include "scheduler/gangs/group_cycle.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/lists.h"
#include "cluster/pod_order.h"
#include "plugins/gangs/gang_scheduling.h"
#include "plugins/preemption/default_preemption.h"
#include "release/behaviour.h"
#include "scheduler/gangs/group_preemption.h"

namespace ksched::scheduler {
namespace {

std::string_view preemptionPolicyOf(const api::Pod& pod) {
  return pod.spec.preemptionPolicy == api::PreemptionPolicy::Never ? "Never" : "PreemptLowerPriority";
}

class GroupCycle {
 public:
  GroupCycle(Loop& loop, const Gang& gang, PodId popped)
      : loop_(loop),
        cluster_(loop.cluster()),
        asOne_(cluster_.release().has(release::Behaviour::PodGroupIsQueueEntry)),
        group_{gang, *loop.record(popped).profile, queuedMembers(gang)} {
    const api::GroupPolicy* policy = groupPolicy(cluster_, gang);
    const bool enforced = group_.profile.plugin<plugins::GangScheduling>() != nullptr;
    if (enforced && policy != nullptr && policy->gang) group_.minCount = policy->gang->minCount;
  }

  std::size_t run() {
    if (asOne_ && hasGatedMember()) {
      holdBack();
      return 0;
    }
    if (group_.members.empty()) return 0;  // PreEnqueue refused them all
    for (const PodId pod : group_.members) loop_.beginAttempt(pod);
    GroupPlacement placement{.code = Code::Error};
    if (std::string error = disagreement(); !error.empty()) {
      placement.reasons = {std::move(error)};
    } else {
      const Transaction trial(cluster_);
      placement = placeGroup(loop_, group_);
    }
    const std::vector<PodId> helped = applyEffects(placement);
    placement.code == Code::Success ? bindPlaced(placement) : reject(placement);
    for (const PodId pod : helped) loop_.requeue(pod);
    return group_.members.size();
  }

 private:
  std::vector<PodId> queuedMembers(const Gang& gang) const {
    std::vector<PodId> members = pendingMembers(cluster_, gang);
    std::erase_if(members, [&](PodId pod) { return !loop_.summon(pod); });
    const auto rank = [&](PodId pod) {
      return std::tuple(-std::int64_t{cluster_.pod(pod).priority()}, asOne_ ? -loop_.record(pod).attempts : 0,
                        loop_.queue().find(pod)->queued.firstQueued);
    };
    std::stable_sort(members.begin(), members.end(), [&](PodId a, PodId b) { return rank(a) < rank(b); });
    return members;
  }

  bool hasGatedMember() const {
    return std::any_of(group_.gang.members.begin(), group_.gang.members.end(), [&](PodId pod) {
      const queue::Entry* entry = loop_.queue().find(pod);
      return entry != nullptr && entry->place == queue::Place::Gated;
    });
  }

  // The real queue holds the whole group, and has no text for it. The gated member's turn summons the others.
  void holdBack() {
    Status refusal(Code::UnschedulableAndUnresolvable, "waiting for another pod in the pod group, which is gated");
    refusal.plugin = Symbol("GangScheduling");
    for (const PodId pod : group_.members) loop_.gate(pod, refusal);
  }

  std::string disagreement() const {
    std::vector<PodId> checked = group_.members;
    for (const PodId pod : group_.gang.members) {
      if (asOne_ && cluster_.pod(pod).hasNode()) checked.push_back(pod);
    }
    constexpr std::string_view kSame = "all pods in a single pod group should have the same ";
    const auto* object = api::as<api::NativePodGroup>(group_.gang.object);
    const std::int32_t priority = object != nullptr ? object->spec.priority.value_or(0) : 0;
    const api::Pod& first = cluster_.pod(checked.front());
    for (const PodId id : checked) {
      const api::Pod& pod = cluster_.pod(id);
      if (pod.schedulerName() != first.schedulerName()) {
        return concat(kSame, ".spec.schedulerName set, got: ", goQuoted(pod.schedulerName().text()), " and ",
                      goQuoted(first.schedulerName().text()));
      }
      if (asOne_ && pod.priority() != priority) {
        return concat(kSame, "priority as the pod group's priority, got ", pod.priority(), " and ", priority);
      }
      if (asOne_ && preemptionPolicyOf(pod) != preemptionPolicyOf(first)) {
        return concat(kSame, "preemption policy, got ", preemptionPolicyOf(pod), " and ", preemptionPolicyOf(first));
      }
    }
    return "";
  }

  // Returns the members whose PostFilter freed a claim: they are not yet in the pool, where they would hear of it.
  std::vector<PodId> applyEffects(GroupPlacement& placement) {
    std::vector<PodId> helped;
    for (GroupPlacement::Member& member : placement.tried) {
      const std::uint64_t before = loop_.progress();
      loop_.apply(std::move(member.effects));
      if (loop_.progress() != before) helped.push_back(member.pod);
    }
    return helped;
  }

  void bindPlaced(GroupPlacement& placement) {
    for (GroupPlacement::Member& member : placement.tried) {
      if (member.node) loop_.bind(member.pod, member.node, member.reservations, std::move(member.entry));
    }
    for (GroupPlacement::Member& member : placement.tried) {
      if (!member.node) loop_.fail(member.pod, std::move(member.entry), member.nominate);
    }
    setCondition("True", "Scheduled", "");
  }

  void reject(GroupPlacement& placement) {
    const std::string ownMessage = join(placement.reasons, ", ");
    GroupPreemption preemption;
    if (asOne_ && placement.code == Code::Unschedulable) {
      if (auto found = preemptForGroup(loop_, group_)) {
        preemption = std::move(*found);
        placement.reasons.push_back(concat("pod group preemption: ", preemption.message));
      }
    }
    const std::string message = join(placement.reasons, ", ");
    const bool error = placement.code == Code::Error;
    const std::vector<Symbol> rejectors = error ? std::vector<Symbol>() : rejectorsOf(placement);
    // The victims are the whole group's; its first nominated member lists them.
    std::vector<api::NamespacedName> victims = sortedKeys(cluster_, preemption.victims);

    for (std::size_t i = 0; i < group_.members.size(); ++i) {
      const PodId pod = group_.members[i];
      outcome::PodOutcome entry{.key = cluster_.pod(pod).key(),
                                .result = error ? outcome::Result::Error : outcome::Result::Unschedulable,
                                .partial = group_.profile.partial,
                                .message = ownMessage,
                                .diagnosis = {.unschedulablePlugins = rejectors}};
      std::optional<Symbol> nominate = Symbol();
      if (i < placement.tried.size()) wordTried(placement, placement.tried[i], preemption, entry, nominate);
      if (const auto found = preemption.nominations.find(pod); found != preemption.nominations.end()) {
        nominate = found->second;
        if (!found->second.empty()) entry.preemption = {found->second, std::exchange(victims, {})};
      }
      loop_.fail(pod, std::move(entry), nominate);
    }
    // Until the group is a queue entry, members that disagree are turned away before its cycle begins.
    if (asOne_ || !placement.tried.empty()) setCondition("False", error ? "SchedulerError" : "Unschedulable", message);
    evictVictims(placement, preemption);
  }

  // A member that was rejected keeps its own message, and one that fitted gets the group's.
  void wordTried(const GroupPlacement& placement, const GroupPlacement::Member& member,
                 const GroupPreemption& preemption, outcome::PodOutcome& entry, std::optional<Symbol>& nominate) const {
    if (placement.code == Code::Error) {
      if (member.entry.result == outcome::Result::Error) entry = member.entry;
      return;
    }
    const bool fitted = member.entry.result == outcome::Result::Scheduled;
    entry.partial = member.entry.partial;
    if (!member.node || (!fitted && placement.awaitsVictims)) {
      entry = member.entry;
      nominate = member.nominate;
    } else if (placement.awaitsVictims || preemption.succeeded) {
      entry.message = join(placement.reasons, ", ");
      if (placement.awaitsVictims) nominate = cluster_.nodeName(member.node);
    } else {
      entry.preemption = member.entry.preemption;
      entry.message =
          concat(kGroupUnschedulable, ", ",
                 asOne_ ? join(placement.reasons, ", ") : "waiting for minCount pods from a gang to be scheduled");
    }
  }

  // The group is requeued as a whole, by what helps any of its members.
  static std::vector<Symbol> rejectorsOf(const GroupPlacement& placement) {
    std::vector<Symbol> plugins;
    for (const GroupPlacement::Member& member : placement.tried) {
      for (const Symbol plugin : member.entry.diagnosis.unschedulablePlugins) {
        addOnce(plugins, plugin);
      }
    }
    if (plugins.empty()) plugins.emplace_back("GangScheduling");
    std::sort(plugins.begin(), plugins.end(), ByText());
    return plugins;
  }

  void clearLowerNominations(const GroupPreemption& preemption) {
    for (const PodId member : group_.members) {
      const auto nomination = preemption.nominations.find(member);
      if (nomination == preemption.nominations.end()) continue;
      Effects effects;
      plugins::clearLowerNominations(cluster_, cluster_.nodeId(nomination->second), cluster_.pod(member).priority(),
                                     effects);
      loop_.apply(std::move(effects));
    }
  }

  void evictVictims(const GroupPlacement& placement, const GroupPreemption& preemption) {
    const std::uint64_t before = loop_.progress();
    if (cluster_.release().has(release::Behaviour::GroupPreemptionClearsNominations) && !preemption.victims.empty()) {
      clearLowerNominations(preemption);
    }
    for (const PodId victim : preemption.victims) loop_.evict(victim, group_.members.front());
    for (const GroupPlacement::Member& member : placement.tried) {
      for (const PodId victim : member.victims) loop_.evict(victim, member.pod);
    }
    if (loop_.progress() != before) loop_.retryPreemptor(group_.members.front());
  }

  void setCondition(std::string_view status, std::string_view reason, const std::string& message) {
    const auto* object = api::as<api::NativePodGroup>(group_.gang.object);
    if (object == nullptr) return;
    const Symbol type(asOne_ ? "PodGroupInitiallyScheduled" : "PodGroupScheduled");
    const api::Condition condition{type, Symbol(status), Symbol(reason), Symbol(message)};
    const api::Condition* stored = api::findCondition(object->status.conditions, type.text());
    if (stored != nullptr && (stored->status == "True" || *stored == condition)) return;
    loop_.apply({.edits = {edited(*object, [&](api::NativePodGroup& copy) {
                   std::erase_if(copy.status.conditions, [&](const api::Condition& old) { return old.type == type; });
                   copy.status.conditions.push_back(condition);
                 })}});
  }

  Loop& loop_;
  Cluster& cluster_;
  const bool asOne_;  // the group is one entry of the queue, and preempts as a whole
  QueuedGroup group_;
};

}  // namespace

std::size_t runGroupCycle(Loop& loop, const Gang& gang, PodId popped) { return GroupCycle(loop, gang, popped).run(); }

}  // namespace ksched::scheduler
