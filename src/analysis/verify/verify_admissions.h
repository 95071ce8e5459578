#pragma once

#include <vector>

#include "analysis/verify/verification.h"
#include "cluster/cluster.h"
#include "outcome/outcome.h"

namespace ksched::analysis {

// Kueue's decisions against the conditions of the stored Workloads.
std::vector<Verification> verifyAdmissions(const Cluster& cluster, const outcome::Outcome& outcome);

}  // namespace ksched::analysis
