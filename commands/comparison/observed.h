#pragma once

#include "commands/comparison/diff_sides.h"
#include "commands/steps/session.h"

// The two sides of --observed.
namespace ksched::commands {

// The status of each stored PodGroup, and the status at which its controller would stop with the pods as they are.
Sides observeGangs(Session& session);

// The placements in each vpod's status, and those that the scheduler would return.
Sides observeVPods(Session& session);

}  // namespace ksched::commands
