#pragma once

#include <string>
#include <vector>

#include "analysis/causes/survey.h"

namespace ksched::analysis {

// The terminating pods of lower priority on the pod's nominated node.
std::vector<std::string> leavingVictims(const Cycle& cycle);

// A sentence on why evicting other pods does not place a pod that every node rejects.
std::string whyPreemptionCannotHelp(const Cycle& cycle, const Survey& survey);

// A sentence on the disruption budget without which the pod would evict other pods than it does; empty if none.
std::string budgetThatSteers(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod,
                             const outcome::Preemption& preemption);

}  // namespace ksched::analysis
