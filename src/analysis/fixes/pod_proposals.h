#pragma once

#include <cstdint>
#include <string_view>

#include "evidence/proposal.h"
#include "scheduler/scheduler.h"

namespace ksched::analysis {

// What might make room for a pod that this attempt did not place: on `node`, or with none on its nearest nodes.
Proposals proposalsFor(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod,
                       scheduler::Attempt& attempt, NodeId node = {});

// The `action` of addingNodesLike().
constexpr std::string_view kAddNodes = "add-nodes";

// `count` empty copies of a node, each with its DaemonSet pods.
Proposal addingNodesLike(const Cluster& cluster, NodeId like, std::int32_t count);

}  // namespace ksched::analysis
