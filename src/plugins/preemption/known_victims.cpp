#include "plugins/preemption/known_victims.h"

#include "plugins/preemption/victim_units.h"

namespace ksched::plugins {

void KnownVictims::update(const Delta& change) { change.pod ? known_.forgetNodesOf(change) : known_.forgetAll(); }

void KnownVictims::startOn(const Cycle& cycle) const {
  std::vector<Symbol> filters;
  filters.reserve(cycle.filters.size());
  for (const Cycle::ActiveFilter& active : cycle.filters) filters.push_back(active.plugin->name);
  // A group's members go together, wherever they are.
  if (!preemptor_ || !api::areReplicas(*preemptor_, cycle.pod) || filters != filters_ || groupsAreVictims(cluster_))
    known_.forgetAll();
  preemptor_ = cluster_.podPtr(cycle.podId);
  filters_ = std::move(filters);
  known_.makeRoom();
}

Victims KnownVictims::on(const Cycle& cycle, Trial& trial, NodeId node) const {
  if (trial.looksBeyondNode() || cluster_.nodesWithNominations().contains(node))
    return selectVictims(cycle, trial, node);
  const auto [victims, isStale] = known_.at(node);
  // A rejection means something only to the filter that made it.
  if (isStale || victims.stillRejected) victims = selectVictims(cycle, trial, node);
  return victims;
}

}  // namespace ksched::plugins
