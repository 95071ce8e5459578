#include "plugins/spread/pod_topology_spread.h"

#include <algorithm>

#include "cluster/node_label_index.h"
#include "framework/plugin.h"

namespace ksched::plugins {

Spread::Spread(const Cycle& cycle, SpreadConstraint constraint, const NodeSet& nodesWithKeys)
    : constraint_(std::move(constraint)),
      included_(includedNodes(cycle.cluster, cycle.pod, constraint_, nodesWithKeys)),
      counts_(cycle.cluster.index<NodeLabelIndex>().topology(constraint_.topologyKey)),
      domains_(counts_.topology().countDomains(included_)),
      selfMatch_(constraint_.matches(cycle.pod.labels()) ? 1 : 0) {
  std::vector<DomainId> occupied;
  const std::shared_ptr<const NodeCounts> pods = countedPods(cycle.cluster, constraint_);
  for (const auto [node, count] : *pods) {
    if (!included_.contains(node)) continue;
    if (counts_.around(node) == 0) occupied.push_back(counts_.topology().domainOf(node));
    counts_.add(node, count);
  }
  const auto note = [this](std::int64_t count) {
    secondLowest_ = std::min(secondLowest_, std::max(lowest_, count));
    lowest_ = std::min(lowest_, count);
  };
  for (const DomainId domain : occupied) note(counts_.in(domain));
  for (std::size_t empty = 0; empty < std::min<std::size_t>(domains_ - occupied.size(), 2); ++empty) note(0);
  if (!lacksDomains()) minimum_ = lowest_;
}

void Spread::adjust(NodeId node, int delta) {
  if (!included_.contains(node)) return;
  counts_.add(node, delta);
  adjustment_ += delta;
  if (lacksDomains()) return;
  const std::int64_t count = counts_.around(node);
  minimum_ = std::min(count, count - adjustment_ == lowest_ ? secondLowest_ : lowest_);
}

SpreadFilter::SpreadFilter(const Cycle& cycle, std::vector<SpreadConstraint> constraints) : cycle_(cycle) {
  const NodeSet withKeys = nodesWithKeys(cycle.cluster, constraints);
  spreads_.reserve(constraints.size());
  for (SpreadConstraint& constraint : constraints) spreads_.emplace_back(cycle, std::move(constraint), withKeys);
}

std::vector<std::string> SpreadFilter::reasons(Verdict verdict) const {
  return {concat("node(s) didn't match pod topology spread constraints",
                 verdict.code == Code::Unschedulable ? "" : " (missing required label)")};
}

// Unlike the first count, this takes in terminating pods and an empty selector, as the real plugin does.
void SpreadFilter::adjust(PodId pod, NodeId node, int delta) {
  const api::Pod& other = cycle_.cluster.pod(pod);
  if (other.metadata.ns != cycle_.pod.metadata.ns) return;
  for (Spread& spread : spreads_) {
    if (spread.constraint().matches(other.labels())) spread.adjust(node, delta);
  }
}

Prepared PodTopologySpread::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  auto constraints = spreadConstraints(cycle.cluster, cycle.pod, args_, api::WhenUnsatisfiable::DoNotSchedule);
  if (constraints.empty()) return {};
  return std::make_unique<SpreadFilter>(cycle, std::move(constraints));
}

Prepared PodTopologySpread::filterWithoutPreFilter(const Cycle& /*cycle*/, Effects& /*effects*/) const {
  return failingFilter(missingState("reading", "PreFilter", *this));
}

}  // namespace ksched::plugins
