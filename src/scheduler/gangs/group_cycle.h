#pragma once

#include <cstddef>

#include "cluster/gangs.h"
#include "scheduler/loop/loop.h"

namespace ksched::scheduler {

// From Kubernetes 1.36, a member's turn is that of its whole pod group: all pending members are tried against one
// view of the cluster, and none is bound unless enough fit. Returns how many members took part.
std::size_t runGroupCycle(Loop& loop, const Gang& gang, PodId popped);

}  // namespace ksched::scheduler
