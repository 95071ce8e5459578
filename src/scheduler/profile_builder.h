#pragma once

#include "scheduler/configure.h"

namespace ksched::scheduler {

// Merges the profile's plugins with the release's defaults, expands multiPoint and makes the plugins.
// `choices.gangScheduler` is not Auto.
Profile buildProfile(const api::ProfileConfig& config, const release::Release& release, const Choices& choices,
                     Warnings& warnings);

}  // namespace ksched::scheduler
