#pragma once

#include <vector>

#include "commands/cli/invocation.h"
#include "world/what_if.h"

namespace ksched::commands {

// Each value of the flag is node names with commas between, or a label selector.
std::vector<world::NodeChoice> nodeChoices(const Invocation& invocation, const Flag& flag);

world::WhatIf whatIfOf(const Invocation& invocation);

}  // namespace ksched::commands
