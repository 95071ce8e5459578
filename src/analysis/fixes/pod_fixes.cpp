#include "analysis/fixes/pod_fixes.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_set>
#include <vector>

#include "actors/autoscalers/autoscalers.h"
#include "actors/controllers/daemon_pods.h"
#include "actors/controllers/rollout.h"
#include "actors/kueue/advice.h"
#include "actors/kueue/jobs.h"
#include "actors/scale_up/plan.h"
#include "analysis/causes/victims.h"
#include "analysis/fixes/node_proposals.h"
#include "analysis/fixes/pod_proposals.h"
#include "analysis/fixes/workload_proposals.h"
#include "api/gang_membership.h"
#include "api/kueue.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/gangs.h"
#include "evidence/change.h"
#include "evidence/proposal.h"
#include "outcome/pod_outcome.h"
#include "scheduler/scheduler.h"
#include "world/settle.h"

namespace ksched::analysis {
namespace {

// How many other pending pods a fix is checked against.
std::size_t queueBudget(const Cluster& cluster) {
  return std::max<std::size_t>(400'000 / std::max<std::size_t>(cluster.nodeCount(), 1), 50);
}

bool mayUse(const Cluster& cluster, PodId pod, NodeId node) {
  const Resources& wants = cluster.footprint(pod).requests;
  return wants.cpu <= cluster.unrequested(node, api::kCpu) && wants.memory <= cluster.unrequested(node, api::kMemory) &&
         allowsNode(cluster.pod(pod).spec, cluster.nodeName(node), cluster.node(node).labels());
}

bool takes(const FixSteps& steps, Action action) { return std::ranges::count(steps, action, &Proposal::action) > 0; }

// Nodes that an autoscaler owns are changed through their pool, and not by hand.
void heedAutoscalers(const Cluster& cluster, scale_up::Advice advice, Proposals& proposals) {
  const NodeSet owned = autoscalers::nodesOwned(cluster);
  std::erase_if(proposals, [&](const Proposal& one) {
    if (const auto* nodes = one.first<AddNodes>())
      return !advice.verdict.empty() && owned.contains(cluster.nodeId(nodes->like));
    return (one.action == Action::LabelNode || one.action == Action::Untaint || one.action == Action::GrowNode) &&
           one.node && owned.contains(one.node);
  });
  proposals.insert(proposals.begin(), std::move_iterator(advice.proposals.begin()),
                   std::move_iterator(advice.proposals.end()));
}

class WorkloadGoal final : public Goal {
 public:
  // `pod` is one of the owner's that is pending, or none.
  WorkloadGoal(const scheduler::Scheduler& scheduler, const Cluster& cluster, const Owner& owner, PodId pod)
      : scheduler_(scheduler), owner_(owner), pod_(pod), example_(pod ? cluster.podPtr(pod) : nullptr) {
    if (!pod || (!owner.custom && !owner.isPod() && !owner.is(api::DaemonSet::kKind))) return;
    // A DaemonSet's pods each have a node and a cause of their own, and a custom workload's may have roles.
    for (const PodId id : podsOf(cluster, owner)) {
      const api::Pod& other = cluster.pod(id);
      if (other.pending() && id != pod && (owner.is(api::DaemonSet::kKind) || !api::interchangeable(other, *example_)))
        beside_.insert(other.key());
      if (other.pending() && id != pod && owner.is(api::DaemonSet::kKind))
        stuckNodes_.insert(controllers::daemonNodeOf(other));
    }
  }

  Probe probe(Cluster& cluster, const FixSteps& steps) override {
    if (!pod_ || !cluster.exists(pod_) || kueue::isGatedByKueue(cluster.pod(pod_))) return {.reached = true};
    scheduler::Attempt attempt = attemptAlone(scheduler_, cluster, pod_, outcome::Detail::Brief);
    const outcome::PodOutcome& alone = attempt.outcome;
    if (alone.result == outcome::Result::Scheduled || alone.result == outcome::Result::Waiting)
      return {.reached = true, .node = alone.node};
    scale_up::Advice advice = adviceOn(cluster, pod_, alone);
    if (!advice.awaited.empty()) return {.reached = true, .awaited = std::move(advice.awaited)};
    if (takes(steps, Action::RaisePriority)) {
      const auto isOwn = [&](const api::NamespacedName& victim) {
        return owns(cluster, cluster.pod(cluster.podId(victim)));
      };
      if (!alone.preemption || std::ranges::any_of(alone.preemption->victims, isOwn)) return {};
      return {true, alone.preemption->nominatedNode, alone.preemption->victims};
    }
    if (steps.size() >= kMostStepsInAFix || takes(steps, Action::AddNodes)) return {};
    Probe failure{.proposals =
                      proposalsFor(scheduler_, cluster, pod_, attempt, steps.empty() ? NodeId() : steps.back()->node)};
    heedAutoscalers(cluster, std::move(advice), failure.proposals);
    if (steps.empty()) proposeForRollout(cluster, owner_, cluster.pod(pod_), failure.proposals);
    return failure;
  }

  std::vector<PodId> start(Cluster& cluster) override {
    if (const api::ObjectPtr workload = owner_.isPod() ? nullptr : objectOf(cluster, owner_))
      controllers::resume(cluster, workload);
    std::vector<PodId> pods = podsOf(cluster, owner_);
    for (const api::Dialect dialect : api::kDialects) {
      if (const Gang* gang = example_ ? gangOf(cluster, *example_, dialect) : nullptr)
        std::ranges::copy(pendingMembers(cluster, *gang), std::back_inserter(pods));
    }
    return pods;
  }

  Standing standing(Cluster& cluster, const FixSteps& steps) override {
    Standing now = count(cluster, steps);
    const api::ObjectPtr deployment = owner_.is(api::Deployment::kKind) ? objectOf(cluster, owner_) : nullptr;
    if (now.missing > 0 || !deployment || !takes(steps, Action::AskForLess)) return now;
    // A cut that fills the nodes to the brim only puts the trouble off until the next release.
    for (controllers::Rollout& next :
         controllers::rolloutsOf(cluster, deployment, deployment.get(), {.assumesNewTemplate = true}))
      cluster.apply(put(std::move(next)));
    world::settle(cluster, {.scheduler = &scheduler_, .only = std::vector<PodId>(), .autoscale = true});
    return count(cluster, steps);
  }

  bool owns(const Cluster& cluster, const api::Pod& pod) const override { return ownerOf(cluster, pod) == owner_; }

  // The real queue's order depends on when each pod last failed, so every pod of no lower priority goes first.
  std::vector<api::NamespacedName> rivals(Cluster& cluster, const Probe& success) override {
    if (success.node.empty()) return {};
    const std::vector<PodId> others = restOfQueue(cluster, success.node, cluster.pod(pod_).priority());
    if (others.empty()) return {};
    cluster.applyAll(evictionsOf(success.victims));
    const outcome::Outcome rest = scheduleSome(scheduler_, cluster, others, outcome::Detail::Brief);
    const outcome::Result result = attemptAlone(scheduler_, cluster, pod_, outcome::Detail::Brief).outcome.result;
    if (result == outcome::Result::Scheduled || result == outcome::Result::Waiting) return {};

    std::vector<api::NamespacedName> onNode;
    std::vector<api::NamespacedName> anywhere;
    for (const outcome::PodOutcome& other : rest.pods) {
      if (other.result != outcome::Result::Scheduled) continue;
      (other.node == success.node ? onNode : anywhere).push_back(other.key);
    }
    return onNode.empty() ? anywhere : onNode;
  }

 private:
  std::optional<kueue::Advice> heldByKueue(const Cluster& cluster, const std::vector<PodId>& stuck) const {
    if (!stuck.empty()) return kueue::adviceFor(cluster, cluster.pod(stuck[0]));
    const api::ObjectPtr object = cluster.get(
        owner_.kind == api::KueueWorkload::kKind.name ? api::KueueWorkload::kKind : api::Job::kKind, owner_.key);
    return object && owner_.kind == object->kind().name ? kueue::adviceFor(cluster, *object) : std::nullopt;
  }

  static scale_up::Advice adviceOn(Cluster& cluster, PodId pod, const outcome::PodOutcome& alone) {
    if (alone.result != outcome::Result::Unschedulable || !autoscalers::runIn(cluster)) return {};
    return autoscalers::forecastFor(cluster, pod).advice;
  }

  Standing count(Cluster& cluster, const FixSteps& steps) const {
    const controllers::Rollout* rollout = controllers::rolloutOf(cluster, owner_);
    Standing now;
    std::vector<PodId> stuck;
    Symbol node;
    for (const PodId id : podsOf(cluster, owner_)) {
      const api::Pod& pod = cluster.pod(id);
      const bool isBeside = beside_.contains(pod.key()) || stuckNodes_.contains(controllers::daemonNodeOf(pod));
      if (pod.terminating() || (pod.pending() && isBeside) ||
          (owner_.isPod() && example_ && pod.metadata.controller() == nullptr && pod.key() != example_->key()))
        continue;
      if (pod.pending()) stuck.push_back(id);
      if (pod.hasNode() && (rollout == nullptr || !owner_.is(api::Deployment::kKind) || rollout->isCurrent(pod)))
        ++now.running;
      node = pod.spec.nodeName;
    }
    const std::vector<const apiserver::Refusal*> refusals = controllers::refusalsOf(cluster, owner_);
    const bool hasCount = rollout != nullptr && !owner_.is(api::DaemonSet::kKind) && !owner_.custom;
    now.missing = std::max<std::int64_t>(std::ssize(stuck) + std::ssize(refusals),
                                         hasCount ? rollout->replicas - now.running : 0);
    now.result = owner_.isPod() && now.running == 1 ? concat("it runs on ", node)
                                                    : concat(withCommas(now.running), " of ", withCommas(now.running),
                                                             now.running == 1 ? " runs" : " run");
    if (std::optional<kueue::Advice> held = heldByKueue(cluster, stuck))
      return {.missing = std::max<std::int64_t>(now.missing, 1), .proposals = std::move(held->proposals)};
    if (owner_.kind == api::KueueWorkload::kKind.name) now.result = "it is admitted";
    if (now.missing == 0) return now;
    const api::Pod* example = !stuck.empty()      ? &cluster.pod(stuck[0])
                              : !refusals.empty() ? refusals[0]->pod.get()
                                                  : nullptr;
    if (example != nullptr) proposeForRollout(cluster, owner_, *example, now.proposals);
    proposeForAbandoned(cluster, owner_, now.proposals);
    if (!refusals.empty())
      proposeForRefusal(cluster, api::Pod(*refusals[0]->pod),
                        std::max<std::int64_t>(now.missing - std::ssize(stuck), 1), now.proposals);
    if (stuck.empty()) return now;
    scheduler::Attempt attempt = attemptAlone(scheduler_, cluster, stuck[0], outcome::Detail::Brief);
    std::ranges::move(proposalsFor(scheduler_, cluster, stuck[0], attempt), std::back_inserter(now.proposals));
    heedAutoscalers(cluster, adviceOn(cluster, stuck[0], attempt.outcome), now.proposals);
    addNodesForAll(cluster, stuck[0], now.missing, steps, now.proposals);
    return now;
  }

  // The other pending pods of at least this priority. Those that could use the node get the budget first.
  std::vector<PodId> restOfQueue(const Cluster& cluster, Symbol nodeName, std::int32_t priority) {
    if (!pending_) pending_ = cluster.pendingPods();
    std::vector<PodId> others = *pending_;
    std::erase_if(others, [&](PodId id) {
      return !cluster.exists(id) || owns(cluster, cluster.pod(id)) || !cluster.pod(id).pending() ||
             cluster.pod(id).priority() < priority;
    });
    if (others.size() <= queueBudget(cluster)) return others;
    const NodeId node = cluster.nodeId(nodeName);
    std::stable_partition(others.begin(), others.end(), [&](PodId id) { return mayUse(cluster, id, node); });
    others.resize(queueBudget(cluster));
    return others;
  }

  const scheduler::Scheduler& scheduler_;
  Owner owner_;
  PodId pod_;
  std::shared_ptr<const api::Pod> example_;
  // The owner's pending pods that have nothing to do with this one, and the nodes of those that are a DaemonSet's.
  std::unordered_set<api::NamespacedName> beside_;
  std::unordered_set<Symbol> stuckNodes_;
  std::optional<std::vector<PodId>> pending_;
};

}  // namespace

Fixes fixesForPod(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod, std::size_t wanted) {
  WorkloadGoal goal(scheduler, cluster, ownerOf(cluster, cluster.pod(pod)), pod);
  return searchFixes({.scheduler = &scheduler, .autoscale = true}, cluster, goal, wanted);
}

Fixes fixesForWorkload(const scheduler::Scheduler& scheduler, Cluster& cluster, const Owner& owner,
                       std::size_t wanted) {
  WorkloadGoal goal(scheduler, cluster, owner, {});
  return searchFixes({.scheduler = &scheduler, .autoscale = true}, cluster, goal, wanted);
}

}  // namespace ksched::analysis
