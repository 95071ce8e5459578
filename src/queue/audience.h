#pragma once

#include <optional>

#include "queue/entry.h"
#include "queue/notices.h"

namespace ksched::queue {

// Why a pod of the pool does not get to hear of the notice; nothing if it does.
std::optional<outcome::EventDecision> excludedFrom(const Notice& notice, const Cluster& cluster, const Entry& entry);

// The decision for a pod outside Audience::RelatedToThePod.
inline outcome::EventDecision unrelated() { return {.cause = "only pods with affinity to that pod are asked"}; }

}  // namespace ksched::queue
