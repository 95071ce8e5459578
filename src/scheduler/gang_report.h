#pragma once

#include <string>
#include <vector>

#include "cluster/gangs.h"
#include "scheduler/scheduler.h"

namespace ksched::scheduler {

// Why a profile without that plugin places a gang's pods one by one, and what to pass if the real one does not.
std::string whyNotEnforced(const release::Release& release, api::Dialect dialect);

// One gang for each key, in the order of the keys. Where dialects share a key, the one that is enforced wins.
std::vector<const Gang*> distinctGangs(const Scheduler& scheduler, const Cluster& cluster);

outcome::PodGroupOutcome reportGang(const Scheduler& scheduler, const Cluster& cluster, const Gang& gang);
outcome::PodGroupStatus reportStatus(const api::PodGroupStatus& status, api::Dialect dialect);

// Adds `podGroups`, and marks as partial the pods of gangs whose rules we do not model in full.
void reportGangs(const Scheduler& scheduler, const Cluster& cluster, outcome::Outcome& outcome);

// Whether something that we do not model could change what happens to the gang.
bool isPartial(const Cluster& cluster, const Gang& gang);

// Old objects, malformed settings, and gangs that the scheduler does not enforce or that we do not model.
Warnings gangWarnings(const Scheduler& scheduler, const Cluster& cluster);

}  // namespace ksched::scheduler
