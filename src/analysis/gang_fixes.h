#pragma once

#include <cstddef>

#include "analysis/fix_search.h"
#include "cluster/gangs.h"

namespace ksched::analysis {

// The best changes after which the gang starts. It must have a pending member whose profile enforces it.
Fixes fixesForGang(const scheduler::Scheduler& scheduler, Cluster& cluster, const Gang& gang, std::size_t wanted);

}  // namespace ksched::analysis
