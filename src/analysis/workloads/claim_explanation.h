#pragma once

#include <string>

#include "api/storage.h"
#include "cluster/cluster.h"
#include "evidence/evidence.h"

namespace ksched::analysis {

// The verdict reads as that of a WorkloadExplanation. A claim that a pod uses is left to the pod's explanation.
struct ClaimExplanation {
  bool stuck = false;
  std::string headline;
  std::string cause;
  Background background;
};

ClaimExplanation explainClaim(const Cluster& cluster, const api::PersistentVolumeClaim& claim);

}  // namespace ksched::analysis
