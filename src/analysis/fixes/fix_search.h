#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/fixes/checked_fix.h"
#include "scheduler/scheduler.h"

namespace ksched::analysis {

// What running the pipeline showed, with some changes in place.
struct Probe {
  bool reached = false;
  // If reached:
  Symbol node;
  std::string result;  // "wk-c2", "3 bound"
  std::vector<api::NamespacedName> victims;
  // If not: what to try on top of those changes.
  Proposals proposals;
};

// What a search wants to bring about. Each call comes inside a Transaction, so it may change the cluster freely.
class Goal {
 public:
  virtual ~Goal() = default;

  // `steps` have been applied to the cluster; none at the first call.
  virtual Probe probe(Cluster& cluster, const FixSteps& steps) = 0;
  // The pending pods that may take the room first, with a fix applied.
  virtual std::vector<api::NamespacedName> rivals(Cluster& cluster, const Probe& success) = 0;
  // The pod that a proposal makes room for. It holds the proposal's node while displaced pods look for another.
  virtual PodId beneficiary() const { return {}; }
};

struct Fixes {
  std::vector<CheckedFix> best;  // best first
  std::size_t tried = 0;
  std::size_t budget = 0;  // the most that would have been tried
};

constexpr std::size_t kMostStepsInAFix = 3;

// Tries proposals and their combinations, least size and risk first, and keeps those that reach the goal. The cluster
// is left as it was.
Fixes searchFixes(const scheduler::Scheduler& scheduler, Cluster& cluster, Goal& goal, std::size_t wanted);

}  // namespace ksched::analysis
