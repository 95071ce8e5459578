#include "scheduler/group_preemption.h"

namespace ksched::scheduler {

std::optional<GroupPreemption> preemptForGroup(Loop& /*loop*/, const QueuedGroup& /*group*/) { return std::nullopt; }

}  // namespace ksched::scheduler
