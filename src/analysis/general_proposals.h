#pragma once

#include "framework/proposal.h"
#include "scheduler/scheduler.h"

// Changes that belong to no one filter.
namespace ksched::analysis {

// For a pod whose schedulerName no profile has.
void proposeSchedulerNames(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod, Proposals& out);

// The next few PriorityClasses above the pod's priority.
void proposePriorities(const Cluster& cluster, PodId pod, Proposals& out);

void proposeNodeLike(const Cluster& cluster, NodeId like, Proposals& out);

}  // namespace ksched::analysis
