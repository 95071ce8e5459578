#include "actors/cluster_autoscaler/advice.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster_autoscaler/simulator.h"
#include "api/conventions.h"
#include "api/node.h"
#include "api/node_groups.h"
#include "api/object.h"
#include "api/priority_class.h"
#include "api/quantity.h"
#include "api/well_known.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "evidence/change.h"
#include "evidence/evidence.h"
#include "evidence/patch.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "framework/cycle.h"
#include "framework/filter.h"
#include "framework/plugin.h"
#include "framework/prefilter.h"
#include "framework/trial.h"

namespace ksched::cluster_autoscaler {

namespace {

// How far a new node of one group is from taking the pod.
struct Gap {
  Symbol group;
  double size = 0;
  std::vector<std::string> clauses;
  Proposals proposals;
};

// The pool's own name, where the cloud's is a long one.
std::string shortName(const GroupState& state) {
  constexpr std::size_t kLongestName = 24;
  const Symbol pool = state.made ? api::poolOf(state.made->node) : Symbol();
  return (pool.empty() || state.group.name().text().size() <= kLongestName ? state.group.name() : pool).str();
}

Otherwise restated(const GroupState& state, const std::function<void(api::NodeGroup&)>& change) {
  return {{edited(state.group.stated, std::cref(change))}};
}

Proposal raisingMaximum(const GroupState& state, std::int64_t more) {
  const auto most = static_cast<std::int32_t>(std::min<std::int64_t>(state.target + more, INT32_MAX));
  Proposal proposal{Action::RaiseLimit, concat("Raise the maximum of group ", shortName(state), " to ", most), {}, 0.2};
  if (const api::Object* machines = state.group.machines) {
    proposal.changes.emplace_back(
        Patch{*machines,
              {Op::set(Path("metadata/annotations") /
                           concat(machines->kind().group(), "/cluster-api-autoscaler-node-group-max-size"),
                       concat(most))}});
  } else {
    proposal.caution = "That is a setting of the group in your cloud, or of the autoscaler's --nodes.";
  }
  proposal.changes.emplace_back(restated(state, [most](api::NodeGroup& copy) { copy.spec.maxSize = most; }));
  return proposal;
}

// A group of such nodes that starts empty. It takes the place of one that is only a template.
Proposal groupOf(const GroupState& state, const api::Node& node, const std::vector<std::string>& needs) {
  constexpr std::int32_t kRoomyMaximum = 100;
  const bool retags = state.group.members.empty();
  api::NodeGroup group = retags ? state.group.stated : api::NodeGroup();
  if (!retags) {
    group.metadata.name = Symbol(concat("like-", shortName(state)));
    group.spec.maxSize = kRoomyMaximum;
  }
  group.spec.node = {node.labels(), *node.spec.taints, *node.status.capacity, *node.status.allocatable};
  group.spec.node->labels.erase(api::kHostnameLabel);
  // The cloud's template counts a kube-proxy that a member's pods already include.
  if (!retags) group.spec.node->allocatable[api::kCpu] += api::Quantity::ofMillis(100);
  return {Action::WidenPool,
          retags ? concat("Give the template of group ", shortName(state), ' ', listed(needs))
                 : concat("Add a group like ", shortName(state), ", but with ", listed(needs)),
          {Otherwise{{put(std::move(group))}}},
          retags ? 0.3 : 0.5,
          retags ? "The autoscaler knows an empty group only by its tags, under "
                   "k8s.io/cluster-autoscaler/node-template/. Its machines must really have that."
                 : "No kubectl command does that."};
}

// The filters' own evidence, on the group's template.
void addObstacles(Cluster& cluster, const GroupState& state, PodId pod, Gap& gap) {
  const Transaction untouched(cluster);
  Simulator simulator(cluster);
  const NodeId node = simulator.add(state.made.value());
  Cycle cycle(simulator.context(), pod);
  Effects unused;
  const PreFiltered before = runPreFilter(cycle, unused);
  if (!before.status.ok() || before.onlyNodes) {
    gap.size += 3;
    gap.clauses.emplace_back("no new node can help it");
    return;
  }
  Evidence evidence;
  for (const Rejection& rejection : allRejections(cycle, node)) {
    evidence.turnTo(node, cycle.filters[rejection.filter].plugin->name);
    cycle.filters[rejection.filter].filter->explain(node, cluster.occupancy(node), evidence);
  }
  AddNodes shaped;
  bool canBeShaped = !evidence.obstacles().empty();
  Proposals proposals;
  for (const Obstacle& obstacle : evidence.obstacles()) {
    const Topic topic = obstacle.cause->topic;
    gap.size += topic == Topic::Selector || topic == Topic::Hardware ? 1.5 : 1;
    // The template's DaemonSet pods bear its made-up name.
    const std::string clause = join(split(obstacle.cause->onNode(obstacle), concat('-', cluster.nodeName(node))), "");
    gap.clauses.push_back(topic == Topic::Taint ? "the pod does not tolerate its " + clause : clause);
    obstacle.cause->propose(obstacle, proposals);
    canBeShaped = canBeShaped && topic != Topic::Taint && obstacle.cause->shapeNewNode(obstacle, shaped);
  }
  std::ranges::copy_if(proposals, std::back_inserter(gap.proposals),
                       [](const Proposal& one) { return one.first<EditTemplate>() != nullptr; });
  const api::ObjectPtr other =
      canBeShaped && !shaped.needs.empty() ? patchedBy(cluster.node(node), shaped.differences) : nullptr;
  if (other) gap.proposals.push_back(groupOf(state, *api::as<api::Node>(other), shaped.needs));
}

Gap gapOf(Cluster& cluster, const scale_up::Question& question, const GroupState& state, const std::string& skip) {
  Gap gap{Symbol(shortName(state))};
  if (!state.made) return {gap.group, 4, {"it is empty, and only the cloud has its template"}};
  addObstacles(cluster, state, question.advised, gap);
  for (Proposal& proposal : gap.proposals)
    proposal.obstaclesLeft =
        proposal.action == Action::WidenPool ? 0 : static_cast<std::uint32_t>(gap.clauses.size() - 1);
  if (skip.empty()) return gap;
  const bool wouldFit = gap.clauses.empty();
  gap.size += wouldFit ? 0.5 : 0.2;
  if (skip == kAtMaximum) {
    if (!wouldFit) return gap;
    gap.clauses.push_back(
        concat("it is at its maximum of ", counted(std::int64_t{state.group.stated.spec.maxSize}, "node")));
    Simulator simulator(cluster);
    gap.proposals.push_back(
        raisingMaximum(state, estimate(cluster, simulator, *state.made, {&question.pods}, INT32_MAX).nodes));
  } else if (skip == kInBackoff || skip == kNotReadyForScaleUp) {
    gap.clauses.push_back(
        skip == kInBackoff
            ? concat("its last scale-up failed", state.group.backoff.empty() ? "" : ": " + quoting(state.group.backoff))
            : concat("only ", state.ready, " of its ", counted(state.target, "node"), " are ready"));
    Otherwise healthy = restated(state, [&](api::NodeGroup& copy) {
      copy.scaleUp = api::GroupActivity::NoActivity;
      copy.targetSize = static_cast<std::int32_t>(state.ready);
    });
    healthy.inspect.push_back(
        {"-n", "kube-system", "get", concat("configmap/", api::kAutoscalerStatusMap), "-o", "yaml"});
    if (wouldFit)
      gap.proposals.push_back({Action::RepairNode,
                               concat("Find out why group ", gap.group, " gets no nodes from the cloud"),
                               {std::move(healthy)},
                               0.3});
  } else {
    gap.clauses.push_back(concat("the cluster is at a limit (", skip, ')'));
  }
  return gap;
}

scale_up::Advice ofExpendable(const Cluster& cluster, const Flags& flags, PodId pod) {
  const std::int64_t cutoff = flags.priorityCutoff();
  scale_up::Advice advice{concat("No node is coming: Cluster Autoscaler adds none for a priority below ", cutoff,
                                 ", and the pod's is ", cluster.pod(pod).priority(), '.')};
  std::vector<const api::PriorityClass*> classes = cluster.all<api::PriorityClass>();
  std::erase_if(classes, [&](const api::PriorityClass* one) { return one->value < cutoff || one->value >= 0; });
  const Path field("spec/priorityClassName");
  if (classes.empty()) {
    advice.proposals.push_back(
        {Action::MendRule,
         "Drop the priorityClassName",
         {editing(cluster, pod, {Op::remove(field)})},
         0.3,
         concat("If other pods must be able to evict it, give it a class with a value from ", cutoff, " to -1.")});
  } else {
    const Symbol name = (*std::ranges::min_element(classes, {}, &api::PriorityClass::value))->metadata.name;
    advice.proposals.push_back({Action::MendRule,
                                concat("Use the PriorityClass ", name),
                                {editing(cluster, pod, {Op::set(field, name)})},
                                0.2});
  }
  return advice;
}

scale_up::Advice ofIgnored(const Cluster& cluster, const Flags& flags, PodId pod, std::string_view reason) {
  if (reason == "Expendable") return ofExpendable(cluster, flags, pod);
  if (reason == "Delayed") return {"Cluster Autoscaler will look at the pod once its scale-up delay is over."};
  if (reason == "ClusterUnhealthy")
    return {"No node is coming: Cluster Autoscaler has stopped, as too many nodes are not ready."};
  if (reason == "FitsExistingNode")
    return {"No node is coming: Cluster Autoscaler takes the pod to fit on a node that exists."};
  return {reason == "NoEstimate" ? "No node is coming: a group would suit the pod, but Cluster Autoscaler's limits "
                                   "leave no room for another node."
                                 : ""};
}

}  // namespace

scale_up::Advice adviceFor(Cluster& cluster, const Flags& flags, const scale_up::Question& question,
                           const outcome::ScaleUp& answer, const Loops& loops) {
  if (answer.result == outcome::Growth::Ignored) return ofIgnored(cluster, flags, question.advised, answer.reason);
  if (answer.bringsNode()) {
    const GroupState& state =
        *std::ranges::find(loops.groups(), answer.pool, [](const GroupState& one) { return one.group.name(); });
    const std::string node = concat("a new node of group ", shortName(state));
    return {concat("A node is coming: Cluster Autoscaler ",
                   answer.result == outcome::Growth::NewNode ? "adds " : "has asked for ", node,
                   state.group.sizesAreKnown ? "." : ", if that group is autoscaled and has room."),
            node};
  }
  if (answer.refusals.empty() && !loops.groups().empty())
    return {"No node is coming: the cluster has reached Cluster Autoscaler's --max-nodes-total."};
  std::vector<Gap> gaps;
  for (const GroupState& state : loops.groups())
    gaps.push_back(gapOf(cluster, question, state, loops.whySkipped(state)));
  std::ranges::stable_sort(gaps, {}, &Gap::size);
  if (gaps.empty()) return {};
  const std::string clauses = gaps[0].clauses.empty() ? "other pods take its new nodes" : join(gaps[0].clauses, "; ");
  scale_up::Advice advice{concat(
      "No node is coming: ",
      gaps.size() > 1 ? concat("of Cluster Autoscaler's ", gaps.size(), " groups, ", gaps[0].group, " comes nearest")
                      : concat("Cluster Autoscaler's group ", gaps[0].group, " does not help"),
      ": ", clauses, fullStop(clauses))};
  for (Gap& gap : gaps) {
    for (Proposal& proposal : gap.proposals) {
      if (gap.size > gaps[0].size) proposal.size += scale_up::kCostOfOtherPool + gap.size - gaps[0].size;
      advice.proposals.push_back(std::move(proposal));
    }
  }
  return advice;
}

}  // namespace ksched::cluster_autoscaler
