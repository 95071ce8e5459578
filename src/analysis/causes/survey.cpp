#include "analysis/causes/survey.h"

#include <algorithm>
#include <tuple>

#include "base/lists.h"
#include "framework/pipeline.h"

namespace ksched::analysis {
namespace {

bool haveSameCauses(const Survey::Node& a, const Survey::Node& b) {
  return std::equal(a.obstacles.begin(), a.obstacles.end(), b.obstacles.begin(), b.obstacles.end(),
                    [](const Obstacle& x, const Obstacle& y) { return x.cause == y.cause; });
}

}  // namespace

bool Survey::Node::yieldsToEviction() const {
  return std::all_of(obstacles.begin(), obstacles.end(), [](const Obstacle& obstacle) { return obstacle.evictable; });
}

bool Survey::Node::lacksOnlyRoom() const {
  return std::all_of(obstacles.begin(), obstacles.end(),
                     [](const Obstacle& obstacle) { return obstacle.cause->topic == Topic::Room; });
}

Survey::Survey(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod, scheduler::Attempt& attempt,
               Scope scope) {
  Decision& decision = attempt.decision;
  if (decision.cycle && decision.failure.preFilter.rejected()) {
    askAboutRefusal(*decision.cycle, pod, decision.failure.preFilter);
  } else if (decision.cycle) {
    askFilters(*decision.cycle, decision.failure, scope);
  } else if (attempt.outcome.result == outcome::Result::Gated) {
    const Context context{cluster, *scheduler.profileFor(cluster.pod(pod)), scheduler::kClockStart, scheduler.seed};
    Effects ignored;
    askAboutRefusal(context, pod, runPreEnqueue(context, pod, ignored));
  }
}

void Survey::askAboutRefusal(const Context& context, PodId pod, const Status& refusal) {
  evidence_.turnTo({}, refusal.plugin);
  for (const auto& plugin : context.profile.plugins) {
    if (plugin->name == refusal.plugin) plugin->explainRefusal(context, pod, evidence_);
  }
  if (!evidence_.obstacles().empty()) return;
  // Plugins that narrow the search to no node between them refuse under no name.
  const std::string who = refusal.plugin.empty() ? "the scheduler" : refusal.plugin.str();
  evidence_.fact(concat(who, " says ", goQuoted(refusal.message())));
}

void Survey::askFilters(Cycle& cycle, const Failure& failure, Scope scope) {
  const Cluster& cluster = cycle.cluster;
  NodeSet ruledOut;
  if (failure.onlyNodes && !scope.everyFilter) {
    ruledOut = cluster.allNodes();
    ruledOut -= *failure.onlyNodes;
  }
  const auto narrowed = [&](std::size_t filter) {
    return contains(failure.narrowedBy, cycle.filters[filter].plugin->name);
  };
  const auto askAll = [&](NodeId node, const Occupancy& occupancy) {
    for (std::size_t filter = 0; filter < cycle.filters.size(); ++filter) {
      if (!ruledOut.contains(node) || narrowed(filter)) ask(cycle, filter, node, occupancy);
    }
  };
  const auto visit = [&](NodeId node) {
    const std::size_t before = evidence_.reports();
    if (cluster.nodesWithNominations().contains(node)) {
      Trial trial(cycle, node);
      if (trial.addNominatedPods()) askAll(node, trial.occupancy());
    }
    askAll(node, cluster.occupancy(node));
    if (ruledOut.contains(node) && evidence_.reports() == before) {
      evidence_.turnTo(node, failure.narrowedBy.front());
      evidence_.fact(concat("not named by ", join(failure.narrowedBy, ", ")), Topic::Pin);
    }
  };
  scope.only ? visit(scope.only) : cluster.allNodes().forEach(visit);
  rankNodes(ruledOut);
}

void Survey::ask(const Cycle& cycle, std::size_t filter, NodeId node, const Occupancy& occupancy) {
  const Cycle::ActiveFilter& active = cycle.filters[filter];
  const Verdict verdict = active.filter->check(node, occupancy);
  if (verdict.ok()) return;
  const std::size_t before = evidence_.reports();
  evidence_.turnTo(node, active.plugin->name);
  active.filter->explain(node, occupancy, evidence_);
  if (evidence_.reports() == before) evidence_.fact(join(active.filter->reasons(verdict), ", "));
}

void Survey::rankNodes(const NodeSet& ruledOut) {
  for (const Obstacle& obstacle : evidence_.obstacles()) {
    if (nodes_.empty() || nodes_.back().id != obstacle.node) {
      nodes_.push_back({obstacle.node, {&obstacle, 0}, 0, ruledOut.contains(obstacle.node)});
    }
    Node& node = nodes_.back();
    node.obstacles = {node.obstacles.data(), node.obstacles.size() + 1};
    node.shortfall += obstacle.shortfall;
  }
  const auto distance = [](const Node& node) {
    return std::tuple(node.ruledOut, node.obstacles.size(), node.shortfall, node.id.index());
  };
  std::sort(nodes_.begin(), nodes_.end(), [&](const Node& a, const Node& b) { return distance(a) < distance(b); });
}

std::vector<const Survey::Node*> Survey::varied(std::size_t limit, std::size_t alike) const {
  std::vector<const Node*> chosen;
  for (const Node& node : nodes_) {
    if (chosen.size() == limit || (node.ruledOut && !nodes_[0].ruledOut)) break;
    const auto same =
        std::count_if(chosen.begin(), chosen.end(), [&](const Node* other) { return haveSameCauses(node, *other); });
    if (static_cast<std::size_t>(same) < alike) chosen.push_back(&node);
  }
  return chosen;
}

}  // namespace ksched::analysis
