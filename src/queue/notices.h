#pragma once

#include <cstdint>
#include <vector>

#include "framework/events.h"

namespace ksched::queue {

// Which pods of the pool hear of an event.
enum class Audience : std::uint8_t {
  Everyone,
  FittingTheNode,    // those that pass preCheck
  RelatedToThePod,   // by required affinity, or by a spread constraint
  NoHigherPriority,  // than the pod that changed
  ThePod,            // its own update, put to its rejectors
  ThePodUnasked,     // its own update, which requeues it whatever its rejectors say
};

// Cluster events of one kind and audience.
struct Notice {
  Delta change;  // as hints see it
  Actions actions = 0;
  Audience audience = Audience::Everyone;

  const api::Kind& kind() const { return change.object()->kind(); }
};

// The cluster events that the scheduler's informers make of a change. For `changesAnnotations` see TimelineEvent.
std::vector<Notice> noticesOf(const Delta& change, bool changesAnnotations, const release::Release& release);

// Those of the actions that the release ever reports for the kind.
Actions sentOf(const api::Kind& kind, Actions actions, const release::Release& release);

// Whether hints decide on every bind and update of a pod, the waiting pod's own included.
bool hintsSeeEveryPodEvent(const release::Release& release);

// Whether node events pass through preCheck.
bool hasPreCheck(const release::Release& release);

}  // namespace ksched::queue
