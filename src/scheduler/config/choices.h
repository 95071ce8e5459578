#pragma once

#include <string>
#include <vector>

#include "plugins/registry.h"

namespace ksched::scheduler {

using plugins::GangScheduler;

// What a configuration file cannot say.
struct Choices {
  GangScheduler gangScheduler = GangScheduler::Auto;
  std::vector<std::string> outOfTreePlugins;  // names that are no typos
};

}  // namespace ksched::scheduler
