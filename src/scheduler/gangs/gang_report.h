#pragma once

#include <vector>

#include "cluster/gangs.h"
#include "scheduler/config/configured.h"

namespace ksched::scheduler {

// One gang for each key, in the order of the keys. Where dialects share a key, the one that is enforced wins.
std::vector<const Gang*> distinctGangs(const Scheduler& scheduler, const Cluster& cluster);

outcome::PodGroupOutcome reportGang(const Scheduler& scheduler, const Cluster& cluster, const Gang& gang);
outcome::PodGroupStatus reportStatus(const api::PodGroupStatus& status, api::Dialect dialect);

// Adds `podGroups`, and marks as partial the pods of gangs whose rules we do not model in full.
void reportGangs(const Scheduler& scheduler, const Cluster& cluster, outcome::Outcome& outcome);

}  // namespace ksched::scheduler
