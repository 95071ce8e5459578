#pragma once

#include <string_view>
#include <vector>

#include "analysis/verify/verification.h"
#include "cluster/cluster.h"

// Our answers against what the cluster's own scheduler recorded in the snapshot.
namespace ksched::analysis {

// `pods` are cycles of `schedule --each` against `cluster` as it stands. A pod that is no longer pending, or comes from
// a manifest, is left out.
std::vector<Verification> verify(const Cluster& cluster, const std::vector<outcome::PodOutcome>& pods);

// Whether a scheduler's recorded message is from after the cycle, which then found the pod a node.
inline bool failedAtBinding(std::string_view message) {
  return message.starts_with("running PreBind plugin") || message.starts_with("running Bind plugin");
}

}  // namespace ksched::analysis
