#pragma once

#include "api/timeline.h"
#include "scheduler/scheduler.h"

namespace ksched::scheduler {

// Plays the Timeline through the queue on a virtual clock. Each pod of the Outcome has its `history`, and the cluster
// ends as it is at `until`. Throws InputError for an event that creates what exists, or changes what does not.
outcome::Outcome replay(const Scheduler& scheduler, Cluster& cluster, const api::Timeline& timeline,
                        outcome::Detail detail);

}  // namespace ksched::scheduler
