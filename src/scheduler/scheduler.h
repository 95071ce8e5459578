#pragma once

#include <cstdint>
#include <vector>

#include "framework/decision.h"
#include "outcome/outcome.h"
#include "scheduler/config/configured.h"

namespace ksched::scheduler {

// One pod's attempt against the untouched cluster.
struct Attempt {
  outcome::PodOutcome outcome;
  Decision decision;  // its `cycle` is null if the pod is Gated or Skipped
};

// Call it inside a Transaction: gang plugins may put their state into the cluster first. The decision is not applied.
Attempt attemptAlone(const Scheduler& scheduler, Cluster& cluster, PodId pod, outcome::Detail detail);

// attemptAlone() for each pending pod, on every core. The cluster is left as it was.
outcome::Outcome scheduleEach(const Scheduler& scheduler, Cluster& cluster, outcome::Detail detail);

// Runs queue and pipeline until settled. The cluster then holds the binds and evictions.
outcome::Outcome scheduleAll(const Scheduler& scheduler, Cluster& cluster, outcome::Detail detail);
// scheduleAll() for these pending pods alone, queued in this order. The Outcome has no `podGroups`.
outcome::Outcome scheduleSome(const Scheduler& scheduler, Cluster& cluster, const std::vector<PodId>& pods,
                              outcome::Detail detail);

}  // namespace ksched::scheduler
