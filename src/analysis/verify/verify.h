#pragma once

#include <vector>

#include "analysis/verify/verification.h"
#include "cluster/cluster.h"

// Our answers against what the cluster's own scheduler recorded in the snapshot.
namespace ksched::analysis {

// `pods` are cycles of `schedule --each` against `cluster` as it stands. A pod that is no longer pending, or comes from
// a manifest, is left out.
std::vector<Verification> verify(const Cluster& cluster, const std::vector<outcome::PodOutcome>& pods);

}  // namespace ksched::analysis
