#pragma once

#include "analysis/fixes/checked_fix.h"
#include "cluster/cluster.h"
#include "evidence/change.h"
#include "scheduler/config/configured.h"

// From Changes to Edits. Each function says whether all the changes apply; call it inside a Transaction.
namespace ksched::analysis {

// The steps' changes, with one for each template and each object, and the templates last.
Changes combined(const Cluster& cluster, const FixSteps& steps);

// The quick way, and the `edits` of a fix: a template's change is also made to the pending pods, under their present
// names, and no pod is made or placed.
bool preview(Cluster& cluster, const Changes& changes);

// As the commands would do it. The controllers and schedulers have yet to answer, but for a move, which waits for them.
bool carryOut(Cluster& cluster, const Changes& changes, const scheduler::Scheduler& scheduler);

}  // namespace ksched::analysis
