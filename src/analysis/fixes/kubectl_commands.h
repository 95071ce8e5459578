#pragma once

#include "cluster/cluster.h"
#include "evidence/change.h"
#include "outcome/fix.h"

namespace ksched::analysis {

// Adds to the fix what a user runs or edits to make these changes, and the cautions that go with that. `cluster` is as
// it was before any of them.
void addCommands(const Cluster& cluster, const Changes& changes, outcome::Fix& fix);

}  // namespace ksched::analysis
