#pragma once

#include <string>

#include "cluster/gangs.h"
#include "scheduler/config/configured.h"

namespace ksched::scheduler {

// The plugin that enforces gangs of that dialect; null if the profile, or every profile, lacks it.
const Plugin* gangPlugin(const Profile& profile, const release::Release& release, api::Dialect dialect);
const Plugin* gangPlugin(const Scheduler& scheduler, const release::Release& release, api::Dialect dialect);

// Whether the dialect is that of one Coscheduling plugin, and the scheduler runs the other.
bool readsOtherDialect(const Scheduler& scheduler, const release::Release& release, api::Dialect dialect);

// Why a profile without that plugin places a gang's pods one by one, and what to pass if the real one does not.
std::string whyNotEnforced(const release::Release& release, api::Dialect dialect);

// For asking what has room, whatever the gang rules say. The order of the queue stays, so the profile that this one was
// copied from must outlive it.
void removeGangPlugins(Profile& profile, const release::Release& release);

}  // namespace ksched::scheduler
