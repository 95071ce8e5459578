#include "analysis/fixes/pod_fixes.h"

#include <algorithm>
#include <optional>

#include "analysis/causes/victims.h"
#include "analysis/fixes/pod_proposals.h"
#include "api/well_known.h"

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

class PodGoal final : public Goal {
 public:
  PodGoal(const scheduler::Scheduler& scheduler, PodId pod) : scheduler_(scheduler), pod_(pod) {}

  Probe probe(Cluster& cluster, const FixSteps& steps) override {
    scheduler::Attempt attempt = attemptAlone(scheduler_, cluster, pod_, outcome::Detail::Brief);
    const outcome::PodOutcome& alone = attempt.outcome;
    if (alone.result == outcome::Result::Scheduled) return reachedOn(alone.node);
    if (alone.result == outcome::Result::Waiting) return steps.empty() ? Probe{} : withItsGang(cluster, alone.node);
    const bool mayEvict = std::any_of(steps.begin(), steps.end(), [](const Proposal* step) { return step->preempts; });
    if (mayEvict) return alone.preemption ? afterEvicting(cluster, alone.preemption->victims) : Probe{};
    if (steps.size() == kMostStepsInAFix || (!steps.empty() && steps.back()->action == kAddNodes)) return {};
    return {.proposals =
                proposalsFor(scheduler_, cluster, pod_, attempt, steps.empty() ? NodeId() : steps.back()->node)};
  }

  // The real queue's order depends on when each pod last failed, so every pod of no lower priority goes first.
  std::vector<api::NamespacedName> rivals(Cluster& cluster, const Probe& success) override {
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

  PodId beneficiary() const override { return pod_; }

 private:
  static Probe reachedOn(Symbol node) { return {.reached = true, .node = node, .result = node.str()}; }

  Probe afterEvicting(Cluster& cluster, const Victims& victims) const {
    cluster.applyAll(evictionsOf(victims));
    const outcome::PodOutcome again = attemptAlone(scheduler_, cluster, pod_, outcome::Detail::Brief).outcome;
    if (again.result != outcome::Result::Scheduled) return {};
    Probe success = reachedOn(again.node);
    success.victims = victims;
    return success;
  }

  Probe withItsGang(Cluster& cluster, Symbol node) {
    const api::NamespacedName key = cluster.pod(pod_).key();
    std::vector<PodId> pods = restOfQueue(cluster, node, INT32_MIN);
    pods.insert(pods.begin(), pod_);
    for (const outcome::PodOutcome& pod : scheduleSome(scheduler_, cluster, pods, outcome::Detail::Brief).pods) {
      if (pod.key == key && pod.result == outcome::Result::Scheduled) return reachedOn(pod.node);
    }
    return {};
  }

  // The other pending pods of at least this priority. Those that could use the node get the budget first.
  std::vector<PodId> restOfQueue(const Cluster& cluster, Symbol nodeName, std::int32_t priority) {
    if (!pending_) pending_ = cluster.pendingPods();
    std::vector<PodId> others = *pending_;
    std::erase_if(others, [&](PodId id) {
      return id == pod_ || !cluster.exists(id) || !cluster.pod(id).pending() || cluster.pod(id).priority() < priority;
    });
    if (others.size() <= queueBudget(cluster)) return others;
    const NodeId node = cluster.nodeId(nodeName);
    std::stable_partition(others.begin(), others.end(), [&](PodId id) { return mayUse(cluster, id, node); });
    others.resize(queueBudget(cluster));
    return others;
  }

  const scheduler::Scheduler& scheduler_;
  PodId pod_;
  std::optional<std::vector<PodId>> pending_;
};

}  // namespace

Fixes fixesForPod(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod, std::size_t wanted) {
  PodGoal goal(scheduler, pod);
  return searchFixes(scheduler, cluster, goal, wanted);
}

}  // namespace ksched::analysis
