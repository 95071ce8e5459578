#pragma once

#include <vector>

#include "api/config.h"
#include "base/warning.h"
#include "scheduler/config/choices.h"
#include "scheduler/config/configured.h"

// Which of the two plugins named Coscheduling is meant, and the profiles that a snapshot's gangs imply.
namespace ksched::scheduler {

// Never Auto.
GangScheduler dialectOfProfile(const api::ProfileConfig& profile, GangScheduler chosen);

// The configuration to assume where none is given. Its profiles show their dialect to dialectOfProfile().
api::SchedulerConfig assumedConfig(const Cluster& cluster, GangScheduler chosen, Warnings& warnings);

// Marks the profile as partial, with a warning, if it switches on a part of Koordinator's plugin that we do not model.
void checkKoordinatorArgs(const api::ProfileConfig& config, Profile& profile, Warnings& warnings);

// The default plugins, in place of a scheduler that we do not model. It is partial.
Profile standInProfile(Symbol schedulerName, const release::Release& release);

// The scheduler names that pending members of gangs which we do not model ask for, and no profile has.
std::vector<Symbol> unmodelledGangSchedulers(const Scheduler& scheduler, const Cluster& cluster);

}  // namespace ksched::scheduler
