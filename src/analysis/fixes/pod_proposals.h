#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "evidence/proposal.h"
#include "scheduler/scheduler.h"

namespace ksched::analysis {

// What might make room for a pod that this attempt did not place: on `node`, or with none on its nearest nodes.
Proposals proposalsFor(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod,
                       scheduler::Attempt& attempt, NodeId node = {});

// The most of a resource that each of `members` pods can ask for, if they are to fit into these amounts of free room.
std::int64_t largestShare(const std::vector<std::int64_t>& free, std::int64_t members, std::int64_t asked);

}  // namespace ksched::analysis
