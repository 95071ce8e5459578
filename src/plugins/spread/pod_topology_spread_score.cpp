#include <algorithm>
#include <cmath>

#include "cluster/node_label_index.h"
#include "framework/plugin.h"
#include "plugins/spread/pod_topology_spread.h"

namespace ksched::plugins {
namespace {

// Adds one constraint's term to the penalty of each scored node. `eligible` are the nodes that may be scored or
// counted.
void addSpreadPenalty(const Cycle& cycle, const SpreadConstraint& constraint, const NodeSet& eligible,
                      std::span<const NodeId> scored, std::span<double> penalties) {
  const Topology& topology = cycle.cluster.index<NodeLabelIndex>().topology(constraint.topologyKey);
  const std::shared_ptr<const NodeCounts> pods = countedPods(cycle.cluster, constraint);
  const auto addTerms = [&](std::size_t domains, auto countOn) {
    const double weight = std::log(static_cast<double>(domains + 2));
    const double allowance = static_cast<double>(constraint.maxSkew) - 1;
    for (std::size_t i = 0; i < scored.size(); ++i) {
      if (topology.domainOf(scored[i])) penalties[i] += static_cast<double>(countOn(scored[i])) * weight + allowance;
    }
  };

  if (constraint.topologyKey == api::kHostnameLabel) {
    std::vector<std::int32_t> onNode(cycle.cluster.nodeSlots());
    for (const auto [node, count] : *pods) onNode[node.index()] = count;
    addTerms(scored.size(), [&onNode](NodeId node) { return onNode[node.index()]; });
    return;
  }

  // Nodes without the label share the domain of the empty value.
  const DomainId blank = topology.domainWithValue({});
  const std::size_t unlabelled = blank ? blank.index() : topology.domainSlots();
  const auto slotOf = [&](NodeId node) {
    const DomainId domain = topology.domainOf(node);
    return domain ? domain.index() : unlabelled;
  };
  std::vector<std::int32_t> inDomain(topology.domainSlots() + 1);
  const NodeSet included = includedNodes(cycle.cluster, cycle.pod, constraint, eligible);
  for (const auto [node, count] : *pods) {
    if (included.contains(node)) inDomain[slotOf(node)] += count;
  }
  std::vector<char> seen(inDomain.size());
  for (const NodeId node : scored) seen[slotOf(node)] = 1;
  addTerms(static_cast<std::size_t>(std::count(seen.begin(), seen.end(), 1)),
           [&](NodeId node) { return inDomain[slotOf(node)]; });
}

}  // namespace

Scored PodTopologySpread::score(const Cycle& cycle, std::span<const NodeId> nodes,
                                std::span<std::int64_t> scores) const {
  if (!cycle.profile.runs(Point::PreScore, *this)) return {.error = missingState("error reading", "PreScore", *this)};
  const auto constraints = spreadConstraints(cycle.cluster, cycle.pod, args_, api::WhenUnsatisfiable::ScheduleAnyway);
  if (constraints.empty()) return Scored::skip();

  // Only the system defaults score a node that lacks a key; otherwise it gets 0.
  const bool needsKeys = !cycle.pod.spec.topologySpreadConstraints.empty() || !args_.systemDefaults;
  const NodeSet eligible = needsKeys ? nodesWithKeys(cycle.cluster, constraints) : cycle.cluster.allNodes();
  std::vector<NodeId> scored(nodes.begin(), nodes.end());
  std::erase_if(scored, [&eligible](NodeId node) { return !eligible.contains(node); });
  if (scored.empty()) return {};

  std::vector<double> penalties(scored.size());
  for (const SpreadConstraint& constraint : constraints)
    addSpreadPenalty(cycle, constraint, eligible, scored, penalties);

  const auto [least, most] = std::minmax_element(penalties.begin(), penalties.end());
  const std::int64_t lowest = std::llround(*least), highest = std::max(std::llround(*most), 0LL);
  const auto normalized = [&](double penalty) {
    return highest == 0 ? kMaxNodeScore : kMaxNodeScore * (highest + lowest - std::llround(penalty)) / highest;
  };
  // Most nodes have the least penalty, and rounding is a library call.
  const std::int64_t best = normalized(*least);
  for (std::size_t i = 0, next = 0; next < scored.size(); ++i) {
    if (nodes[i] != scored[next]) continue;
    const double penalty = penalties[next++];
    scores[i] = penalty == *least ? best : normalized(penalty);
  }
  return {};
}

}  // namespace ksched::plugins
