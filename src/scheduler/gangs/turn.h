#pragma once

#include <cstddef>

#include "scheduler/loop/loop.h"

namespace ksched::scheduler {

// All that the scheduler does between two pops: the pod's cycle, or its pod group's, and then those of the pods that a
// plugin puts next. Returns how many pods took part.
std::size_t takeTurn(Loop& loop, PodId pod);

}  // namespace ksched::scheduler
