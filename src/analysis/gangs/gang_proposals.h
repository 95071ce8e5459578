#pragma once

#include <cstdint>

#include "analysis/gangs/gang_room.h"
#include "evidence/proposal.h"

namespace ksched::analysis {

struct RoomWanted {
  std::int32_t room = 0;               // as the cluster is
  const Gang* shortPartner = nullptr;  // as GangRoom's
};

// What might give `needed` members room. What would help one member is repeated over as many nodes, or as many members,
// as it takes, so that each proposal is one step. The cluster is left as it was. `known`, if not null, is the gang's
// room as it was filled in this same cluster.
RoomWanted proposeRoom(const scheduler::Scheduler& plain, Cluster& cluster, const Gang& gang, std::int32_t needed,
                       const GangRoom* known, Proposals& out);

}  // namespace ksched::analysis
