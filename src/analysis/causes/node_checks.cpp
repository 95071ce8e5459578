#include "analysis/causes/node_checks.h"

#include <algorithm>

#include "analysis/causes/survey.h"

namespace ksched::analysis {
namespace {

bool reachesFilters(const Decision& decision) { return decision.cycle && decision.failure.preFilter.ok(); }

}  // namespace

std::vector<FilterCheck> checkNode(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod, NodeId node) {
  const Transaction transaction(cluster);
  scheduler::Attempt attempt = attemptAlone(scheduler, cluster, pod, outcome::Detail::Brief);
  if (!reachesFilters(attempt.decision)) return {};
  Cycle& cycle = *attempt.decision.cycle;
  const Survey survey(scheduler, cluster, pod, attempt, {.only = node, .everyFilter = true});
  const Obstacles obstacles = survey.nodes().empty() ? Obstacles() : survey.nodes()[0].obstacles;

  std::vector<FilterCheck> checks;
  for (const Plugin* plugin : cycle.profile.at(Point::Filter)) {
    FilterCheck& check = checks.emplace_back(plugin->name);
    check.applies = std::any_of(cycle.filters.begin(), cycle.filters.end(),
                                [plugin](const Cycle::ActiveFilter& active) { return active.plugin == plugin; });
    for (const Obstacle& obstacle : obstacles) {
      if (obstacle.cause->plugin == plugin->name) check.obstacles.push_back(obstacle.cause->onNode(obstacle));
    }
  }
  // A plugin whose obstacle is listed under another, as a cordon's taint is, still rejects the node.
  for (const Rejection& rejection : allRejections(cycle, node)) {
    const Status status = statusOf(cycle, rejection);
    for (FilterCheck& check : checks) {
      if (check.plugin == status.plugin && check.obstacles.empty()) check.obstacles = *status.reasons;
    }
  }
  return checks;
}

RejectionMatrix checkAllNodes(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod) {
  const Transaction transaction(cluster);
  const scheduler::Attempt attempt = attemptAlone(scheduler, cluster, pod, outcome::Detail::Brief);
  if (!reachesFilters(attempt.decision)) return {};
  Cycle& cycle = *attempt.decision.cycle;
  std::vector<NodeSet> rejected(cycle.filters.size());
  RejectionMatrix matrix;
  cluster.allNodes().forEach([&](NodeId node) {
    matrix.rows.push_back({cluster.nodeName(node), {}});
    for (const Rejection& rejection : allRejections(cycle, node)) rejected[rejection.filter].insert(node);
  });
  std::sort(matrix.rows.begin(), matrix.rows.end(),
            [](const auto& a, const auto& b) { return ByText()(a.node, b.node); });
  for (std::size_t filter = 0; filter < rejected.size(); ++filter) {
    if (rejected[filter].empty()) continue;
    matrix.plugins.push_back(cycle.filters[filter].plugin->name);
    for (RejectionMatrix::Row& row : matrix.rows) {
      row.rejectedBy.push_back(rejected[filter].contains(cluster.nodeId(row.node)));
    }
  }
  return matrix;
}

}  // namespace ksched::analysis
