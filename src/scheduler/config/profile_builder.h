#pragma once

#include "api/config.h"
#include "base/warning.h"
#include "framework/profile.h"
#include "scheduler/config/choices.h"

namespace ksched::scheduler {

// Merges the profile's plugins with the release's defaults, expands multiPoint and makes the plugins.
// `choices.gangScheduler` is not Auto.
Profile buildProfile(const api::ProfileConfig& config, const release::Release& release, const Choices& choices,
                     Warnings& warnings);

}  // namespace ksched::scheduler
