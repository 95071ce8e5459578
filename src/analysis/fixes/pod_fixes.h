#pragma once

#include <cstddef>

#include "analysis/fixes/checked_fix.h"
#include "analysis/fixes/fix_search.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "scheduler/config/configured.h"

namespace ksched::analysis {

// The best changes after which the pod and the rest of its workload run.
Fixes fixesForPod(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod, std::size_t wanted);

// The same for a workload none of whose pods waits for a node, but which lacks some.
Fixes fixesForWorkload(const scheduler::Scheduler& scheduler, Cluster& cluster, const Owner& owner, std::size_t wanted);

}  // namespace ksched::analysis
