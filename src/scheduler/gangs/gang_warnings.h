#pragma once

#include "base/warning.h"
#include "scheduler/config/configured.h"

namespace ksched::scheduler {

// Old objects, malformed settings, and gangs that the scheduler does not enforce or that we do not model.
void warnOfGangs(const Scheduler& scheduler, const Cluster& cluster, Warnings& warnings);

}  // namespace ksched::scheduler
