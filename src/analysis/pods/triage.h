#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/pods/explanation.h"

namespace ksched::analysis {

// Pending pods, by workload and cause.
struct Triage {
  struct Group {
    std::string workload;  // "Deployment shop/web"
    std::size_t pods = 0;
    std::size_t place = 0;  // of its first pod in `pods`
    Explanation first;      // of that pod; the caller fills it in
  };

  std::vector<outcome::PodOutcome> pods;  // all of them, in brief
  std::vector<Group> groups;              // the stuck ones first, then by size; only so many
  Warnings warnings;
  std::size_t groupsLeftOut = 0;
  std::size_t podsLeftOut = 0;
};

// `pods` are pending, in the order of their keys.
Triage triage(const scheduler::Scheduler& scheduler, Cluster& cluster, const std::vector<PodId>& pods);

}  // namespace ksched::analysis
