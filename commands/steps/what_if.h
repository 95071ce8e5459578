#pragma once

#include <vector>

#include "admit/what_if.h"
#include "commands/cli/invocation.h"

namespace ksched::commands {

// Each value of the flag is node names with commas between, or a label selector.
std::vector<admit::NodeChoice> nodeChoices(const Invocation& invocation, const Flag& flag);

admit::WhatIf whatIfOf(const Invocation& invocation);

}  // namespace ksched::commands
