#pragma once

#include "base/warning.h"
#include "commands/comparison/subjects.h"
#include "diff/compare.h"

// What `diff` knows about gangs.
namespace ksched::commands {

// The status of each stored PodGroup, and the status at which its controller would stop with the pods as they are.
Sides observeGangs(Session& session);

// For what is expected of a gang of scheduler-plugins, and only its releases before v0.26 wrote.
Warnings outdatedGangExpectations(const diff::Comparison& comparison);

}  // namespace ksched::commands
