#pragma once

#include <utility>

#include "framework/events.h"
#include "release/behaviour.h"

// What the registrations of several plugins share.
namespace ksched::plugins {

// For a plugin that once took every update of a node. Where preCheck runs, it may drop the Add of a node that is not
// ready yet, so taints and labels count too.
inline Actions newNodesAnd(Actions updates, const release::Release& release) {
  if (!release.has(release::Behaviour::EventsAreFineGrained)) return action::kAdd | action::kUpdate;
  if (release.has(release::Behaviour::QueueingHints)) return action::kAdd | updates;
  return action::kAdd | updates | action::kTaint | action::kLabel;
}

// For a plugin that reads only a node's labels. Where it does not register Taint, the queue adds that, with no hint.
inline Actions newNodesAndLabels(const release::Release& release) {
  const bool leftToQueue =
      release.has(release::Behaviour::EventsAreFineGrained) && release.has(release::Behaviour::QueueingHints);
  const bool taints = release.has(release::Behaviour::NodeAddImpliesTaint) && !leftToQueue;
  return action::kAdd | action::kLabel | (taints ? action::kTaint : 0);
}

// For a plugin that counts other pods by their labels.
inline Actions podsAndTheirLabels(const release::Release& release) {
  return release.has(release::Behaviour::PodUpdatesAreSplit) ? action::kAdd | action::kLabel | action::kDelete
                                                             : action::kAll;
}

inline Hint hintWhere(release::Behaviour behaviour, const release::Release& release, Hint hint) {
  return release.has(behaviour) ? std::move(hint) : Hint{};
}

// Whether each version of the pod that changed has a place in some topology domain.
inline bool changedPodIsPlaced(const Offer& offer) {
  const bool nominatedCount = offer.release.has(release::Behaviour::PlacementHintsCountNominatedPods);
  const auto placed = [&](const api::Pod* pod) {
    return pod == nullptr || pod->hasNode() || (nominatedCount && !pod->status.nominatedNodeName.empty());
  };
  return placed(offer.before<api::Pod>()) && placed(offer.after<api::Pod>());
}

}  // namespace ksched::plugins
