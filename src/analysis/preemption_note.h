#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/survey.h"

namespace ksched::analysis {

// Whether a scheduler's message says that the pod keeps its nominated node, and waits for its victims to leave it.
bool waitsForVictims(std::string_view message);

// The terminating pods of lower priority on the pod's nominated node.
std::vector<std::string> leavingVictims(const Cycle& cycle);

// A sentence on why evicting other pods does not place a pod that every node rejects.
std::string whyPreemptionCannotHelp(const Cycle& cycle, const Survey& survey);

// "shop/low-1 (priority 10), shop/high-1 (priority 900)".
std::string victimNames(const Cluster& cluster, const std::vector<api::NamespacedName>& victims);

// A sentence on the disruption budget without which the pod would evict other pods than it does; empty if none.
std::string budgetThatSteers(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod,
                             const outcome::Preemption& preemption);

}  // namespace ksched::analysis
