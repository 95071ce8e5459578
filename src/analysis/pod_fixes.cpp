#include "analysis/pod_fixes.h"

#include <algorithm>
#include <functional>

#include "analysis/general_proposals.h"
#include "analysis/survey.h"
#include "scheduler/settle.h"

namespace ksched::analysis {
namespace {

constexpr std::size_t kNodesTried = 16;
constexpr std::size_t kAlikeNodesTried = 3;

void proposeOn(const Survey::Node& node, Proposals& out) {
  const std::size_t first = out.size();
  for (const Obstacle& obstacle : node.obstacles) obstacle.cause->propose(obstacle, out);
  for (std::size_t i = first; i < out.size(); ++i) {
    out[i].node = node.id;
    out[i].obstaclesLeft = static_cast<std::uint32_t>(node.obstacles.size() - 1);
  }
}

// A copy is empty and uncordoned, but lies in the same zone.
bool copyMayFit(const Survey::Node& node) {
  return std::all_of(node.obstacles.begin(), node.obstacles.end(), [](const Obstacle& obstacle) {
    return obstacle.evictable || obstacle.cause->topic == Topic::Cordon || obstacle.cause->topic == Topic::Room;
  });
}

// How many other pending pods a fix is checked against.
std::size_t queueBudget(const Cluster& cluster) {
  return std::max<std::size_t>(400'000 / std::max<std::size_t>(cluster.nodeCount(), 1), 50);
}

bool mayUse(const Cluster& cluster, PodId pod, NodeId node) {
  const Resources& wants = cluster.footprint(pod).requests;
  const Resources& taken = cluster.load(node).requested;
  return wants.cpu <= wrappingSubtract(cluster.allocatable(node).cpu, taken.cpu) &&
         wants.memory <= wrappingSubtract(cluster.allocatable(node).memory, taken.memory) &&
         allowsNode(cluster.pod(pod).spec, cluster.nodeName(node), cluster.node(node).labels());
}

class PodGoal final : public Goal {
 public:
  PodGoal(const scheduler::Scheduler& scheduler, PodId pod) : scheduler_(scheduler), pod_(pod) {}

  Probe probe(Cluster& cluster, const std::vector<const Proposal*>& steps) override {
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
    for (const api::NamespacedName victim : success.victims) cluster.apply(Remove{&api::Pod::kKind, victim});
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

  Probe afterEvicting(Cluster& cluster, const std::vector<api::NamespacedName>& victims) const {
    for (const api::NamespacedName victim : victims) cluster.apply(Remove{&api::Pod::kKind, victim});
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

Proposals proposalsFor(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod,
                       scheduler::Attempt& attempt, NodeId node) {
  Proposals proposals;
  if (attempt.outcome.result == outcome::Result::Skipped) proposeSchedulerNames(scheduler, cluster, pod, proposals);
  const Survey survey(scheduler, cluster, pod, attempt, {.only = node});
  for (const Obstacle& refusal : survey.refusals()) refusal.cause->propose(refusal, proposals);
  for (const Survey::Node* near : survey.varied(kNodesTried, kAlikeNodesTried)) {
    if (near->obstacles.size() <= kMostStepsInAFix) proposeOn(*near, proposals);
  }
  if (node) return proposals;

  std::size_t copied = 0;
  for (const Survey::Node& near : survey.nodes()) {
    if (copied == kAlikeNodesTried) break;
    if (!copyMayFit(near)) continue;
    proposeNodeLike(cluster, near.id, proposals);
    ++copied;
  }
  if (std::any_of(survey.nodes().begin(), survey.nodes().end(), std::mem_fn(&Survey::Node::yieldsToEviction))) {
    proposePriorities(cluster, pod, proposals);
  }
  return proposals;
}

Fixes fixesForPod(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod, std::size_t wanted) {
  PodGoal goal(scheduler, pod);
  return searchFixes(scheduler, cluster, goal, wanted);
}

}  // namespace ksched::analysis
