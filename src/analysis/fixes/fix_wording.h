#pragma once

#include "analysis/fixes/checked_fix.h"
#include "cluster/cluster.h"

namespace ksched::analysis {

// The steps as one fix: its summary, commands, edits and cautions. `cluster` is as it was before any of them.
CheckedFix wordFix(const Cluster& cluster, const FixSteps& steps);

}  // namespace ksched::analysis
