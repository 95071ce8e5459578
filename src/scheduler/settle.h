#pragma once

#include "scheduler/loop.h"

// The driver behind `schedule`.
namespace ksched::scheduler {

// Tries the queued pods, and lets waiters time out, until none is left or cycles have long stopped getting anywhere.
void runRound(Loop& loop);

// Rounds, each after requeueing the pods that failed, until one binds and evicts nothing.
void settle(Loop& loop);

}  // namespace ksched::scheduler
