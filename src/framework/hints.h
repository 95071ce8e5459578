#pragma once

#include <utility>

#include "framework/events.h"
#include "release/behaviour.h"

// What the registrations of several plugins share.
namespace ksched {

// Whether plugins register no more than the events that their hints ask about.
inline bool registersNarrowly(const release::Release& release) {
  return release.has(release::Behaviour::EventsAreFineGrained) && release.has(release::Behaviour::QueueingHints);
}

// For a plugin that takes every update of a node unless events are fine-grained. Where preCheck runs, it may drop the
// Add of a node that is not ready yet, so taints and labels count too.
inline Actions newNodesAnd(Actions updates, const release::Release& release) {
  if (!release.has(release::Behaviour::EventsAreFineGrained)) return action::kAdd | action::kUpdate;
  if (registersNarrowly(release)) return action::kAdd | updates;
  return action::kAdd | updates | action::kTaint | action::kLabel;
}

// For a plugin that reads only a node's labels. Where it does not register Taint, the queue adds that, with no hint.
inline Actions newNodesAndLabels(const release::Release& release) {
  const bool taints = release.has(release::Behaviour::NodeAddImpliesTaint) && !registersNarrowly(release);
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

// Registers for an update of the waiting pod itself, for a plugin that asks for that only where it has hints.
inline void registerOwnUpdate(Actions update, Hint hint, const release::Release& release,
                              std::vector<Registration>& out) {
  using release::Behaviour;
  if (!release.has(Behaviour::RemainingFiltersHaveHints) || !release.has(Behaviour::QueueingHints)) return;
  out.push_back(
      {&api::Pod::kKind, release.has(Behaviour::EventsAreFineGrained) ? update : action::kUpdate, std::move(hint)});
}

// Whether each version of the pod that changed has a place in some topology domain.
inline bool changedPodIsPlaced(const Offer& offer) {
  const bool nominatedCount = offer.release.has(release::Behaviour::PlacementHintsCountNominatedPods);
  const auto placed = [&](const api::Pod* pod) {
    return pod == nullptr || pod->hasNode() || (nominatedCount && !pod->status.nominatedNodeName.empty());
  };
  return placed(offer.before<api::Pod>()) && placed(offer.after<api::Pod>());
}

}  // namespace ksched
