#pragma once

#include "api/config.h"
#include "base/warning.h"
#include "scheduler/config/choices.h"
#include "scheduler/scheduler.h"

namespace ksched::scheduler {

// The scheduler that `config` describes, or the default one for null. Throws InputError where the real one would not
// start. What we do not model is added to `warnings`, and makes the profile partial.
Scheduler configure(const api::SchedulerConfig* config, const Cluster& cluster, const release::Release& release,
                    const Choices& choices, Warnings& warnings);

}  // namespace ksched::scheduler
