#pragma once

#include <cstddef>

#include "analysis/fixes/fix_search.h"

namespace ksched::analysis {

// The best changes after which the pod schedules.
Fixes fixesForPod(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod, std::size_t wanted);

}  // namespace ksched::analysis
