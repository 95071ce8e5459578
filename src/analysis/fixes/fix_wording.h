#pragma once

#include <string>

#include "analysis/fixes/checked_fix.h"
#include "cluster/cluster.h"
#include "evidence/change.h"
#include "outcome/fix.h"

namespace ksched::analysis {

// The steps as one fix: its summary, commands, edits and cautions. The cluster is left as it was.
outcome::Fix wordFix(Cluster& cluster, const FixSteps& steps);

// "Add 2 nodes like wk-1, with at least 12Gi memory".
std::string summaryOf(const AddNodes& nodes);

}  // namespace ksched::analysis
