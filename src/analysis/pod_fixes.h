#pragma once

#include <vector>

#include "analysis/fix_search.h"

namespace ksched::analysis {

// What might make room for a pod that this attempt did not place: on `node`, or with none on its nearest nodes.
Proposals proposalsFor(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod,
                       scheduler::Attempt& attempt, NodeId node = {});

// The best changes after which the pod schedules.
Fixes fixesForPod(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod, std::size_t wanted = 3);

}  // namespace ksched::analysis
