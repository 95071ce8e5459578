#include "framework/placement.h"

#include <cassert>

namespace ksched {

Put placedOn(const api::Pod& pod, Symbol node, Placed placed) {
  return edited(pod, [&](api::Pod& copy) {
    copy.spec.nodeName = node;
    copy.status.nominatedNodeName = {};
    copy.assumed = placed == Placed::Assumed;
  });
}

Put unassumed(const api::Pod& pod) {
  return edited(pod, [](api::Pod& copy) {
    copy.spec.nodeName = {};
    copy.status.nominatedNodeName = {};
    copy.assumed = false;
  });
}

Edits placementEdits(const Decision& decision, Placed placed) {
  assert(decision.result == outcome::Result::Scheduled);
  const Cycle& cycle = *decision.cycle;
  Edits edits = decision.reservations;
  edits.emplace_back(placedOn(cycle.pod, cycle.cluster.nodeName(decision.node), placed));
  return edits;
}

Edits placeAsDecided(Cluster& cluster, Decision& decision, Placed placed) {
  Edits edits = placementEdits(decision, placed);
  edits.insert(edits.begin(), decision.effects.edits.begin(), decision.effects.edits.end());
  decision.cycle.reset();
  cluster.applyAll(edits);
  return edits;
}

}  // namespace ksched
