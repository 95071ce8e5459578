#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "analysis/fixes/fix_search.h"
#include "analysis/gangs/gang_room.h"
#include "cluster/gangs.h"

namespace ksched::analysis {

// What happens to the gang's room as the queue settles, if nothing is changed.
struct GangOutlook {
  Edits edits;                   // evictions, and the rivals on their nodes
  std::optional<GangRoom> room;  // filled after `edits`, if the verdict has done that
  std::vector<PodId> rivals;     // pending pods that get a node; empty unless that is why the gang gets none
};

// The best changes after which the gang starts. It must have a pending member, and `profile` must enforce it.
Fixes fixesForGang(const scheduler::Scheduler& scheduler, const Profile& profile, Cluster& cluster, const Gang& gang,
                   const GangOutlook& outlook, std::size_t wanted);

}  // namespace ksched::analysis
