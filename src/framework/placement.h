#pragma once

#include <cstdint>

#include "framework/decision.h"

namespace ksched {

// An assumed pod holds room like a bound one, but its gang counts it as waiting at Permit.
enum class Placed : std::uint8_t { Bound, Assumed };

// The Edit that puts a pod on a node, and drops its nomination.
Put placedOn(const api::Pod& pod, Symbol node, Placed placed);
// The Edit that makes an assumed pod pending again.
Put unassumed(const api::Pod& pod);

// What a Scheduled decision changes for its pod: the reservations, and then the pod on its node.
Edits placementEdits(const Decision& decision, Placed placed);

// Carries a Scheduled decision out where no queue has to hear of it: the Edits of its effects, and then
// placementEdits(). Returns them all. Its `cycle` is null afterwards.
Edits placeAsDecided(Cluster& cluster, Decision& decision, Placed placed);

}  // namespace ksched
