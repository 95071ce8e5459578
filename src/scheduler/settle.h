#pragma once

#include <vector>

#include "scheduler/scheduler.h"

// The driver behind `schedule`. Those for gangs are in gang_settle.h.
namespace ksched::scheduler {

// scheduleAll() for these pending pods alone, queued in this order. The Outcome has no `podGroups`.
outcome::Outcome scheduleSome(const Scheduler& scheduler, Cluster& cluster, const std::vector<PodId>& pods,
                              outcome::Detail detail);

}  // namespace ksched::scheduler
