#pragma once

#include "queue/journal.h"
#include "scheduler/loop/loop.h"

namespace ksched::scheduler {

// Once a replay is over, sets `stuck` and `missed` in the journal's histories. To find since when a pod has fitted, it
// winds the cluster back through the journal's changes, and then forward again.
void findMissedWakeups(Loop& loop, queue::Journal& journal);

}  // namespace ksched::scheduler
