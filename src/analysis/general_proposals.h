#pragma once

#include "framework/proposal.h"
#include "scheduler/scheduler.h"

// Changes that belong to no one filter.
namespace ksched::analysis {

// For a pod whose schedulerName no profile has.
void proposeSchedulerNames(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod, Proposals& out);

// The next few PriorityClasses above the pod's priority.
void proposePriorities(const Cluster& cluster, PodId pod, Proposals& out);

constexpr std::string_view kAddNodes = "add-nodes";

// `count` empty copies of a node, each with its DaemonSet pods.
void proposeNodeLike(const Cluster& cluster, NodeId like, Proposals& out, std::int32_t count = 1);

}  // namespace ksched::analysis
