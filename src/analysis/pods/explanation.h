#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "analysis/pods/pod_account.h"
#include "base/symbol.h"
#include "outcome/pod_outcome.h"

namespace ksched::analysis {

struct ExplainOptions {
  outcome::Detail detail = outcome::Detail::Brief;
  std::size_t fixes = 3;
};

// For any pod, pending or not. The cluster is left as it was.
Explanation explainPod(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod, ExplainOptions options = {});

// Fills in `agreement` and `contradictsRecord`.
void compareWithRecord(const Cluster& cluster, Explanation& explanation);

}  // namespace ksched::analysis
