#pragma once

#include <string>
#include <vector>

#include "api/config.h"
#include "base/warning.h"
#include "plugins/registry.h"
#include "scheduler/scheduler.h"

namespace ksched::scheduler {

using plugins::GangScheduler;

// What a configuration file cannot say.
struct Choices {
  GangScheduler gangScheduler = GangScheduler::Auto;
  std::vector<std::string> outOfTreePlugins;  // names that are no typos
};

// The scheduler that `config` describes, or the default one for null. Throws InputError where the real one would not
// start. What we do not model is added to `warnings`, and makes the profile partial.
Scheduler configure(const api::SchedulerConfig* config, const Cluster& cluster, const release::Release& release,
                    const Choices& choices, Warnings& warnings);

}  // namespace ksched::scheduler
