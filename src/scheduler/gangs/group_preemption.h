#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "scheduler/gangs/group_placement.h"

namespace ksched::scheduler {

struct GroupPreemption {
  std::string message;
  bool succeeded = false;
  std::unordered_map<PodId, Symbol> nominations;
  std::vector<PodId> victims;
};

// Looks for victims all over the cluster, for a group that did not fit. Unset if the profile does not preempt. The
// cluster is left as it was.
std::optional<GroupPreemption> preemptForGroup(Loop& loop, const QueuedGroup& group);

}  // namespace ksched::scheduler
