#include "plugins/preemption/known_victims.h"

#include "plugins/preemption/victim_units.h"

namespace ksched::plugins {

void KnownVictims::update(const Delta& change) {
  if (!change.pod) {
    ++generation_;
    return;
  }
  for (const NodeId node : {change.vacated, cluster_.nodeOf(change.pod)}) {
    if (node && node.index() < byNode_.size()) byNode_[node.index()].generation = 0;
  }
}

void KnownVictims::startOn(const Cycle& cycle) const {
  std::vector<Symbol> filters;
  filters.reserve(cycle.filters.size());
  for (const Cycle::ActiveFilter& active : cycle.filters) filters.push_back(active.plugin->name);
  // A group's members go together, wherever they are.
  if (!preemptor_ || !api::areReplicas(*preemptor_, cycle.pod) || filters != filters_ || groupsAreVictims(cluster_))
    ++generation_;
  preemptor_ = cluster_.podPtr(cycle.podId);
  filters_ = std::move(filters);
  byNode_.resize(cluster_.nodeSlots());
}

Victims KnownVictims::on(const Cycle& cycle, Trial& trial, NodeId node) const {
  if (trial.looksBeyondNode() || cluster_.nodesWithNominations().contains(node))
    return selectVictims(cycle, trial, node);
  Known& known = byNode_[node.index()];
  // A rejection means something only to the filter that made it.
  if (known.generation != generation_ || known.victims.stillRejected)
    known = {generation_, selectVictims(cycle, trial, node)};
  return known.victims;
}

}  // namespace ksched::plugins
