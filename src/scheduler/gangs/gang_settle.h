#pragma once

#include "scheduler/loop/loop.h"

// The drivers behind `schedule` where a plugin can hold pods at Permit. The real schedulers never settle on a gang that
// half fits, so each driver has a rule for when to stop.
namespace ksched::scheduler {

// For Coscheduling and GangScheduling, with events on: rounds, five minutes apart, until one makes no progress.
void settleGangs(Loop& loop);

// For Koordinator, with events off: passes over the pods that PreEnqueue admitted, and then over those that failed.
void settleKoordinator(Loop& loop);

}  // namespace ksched::scheduler
