#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/fixes/checked_fix.h"
#include "analysis/gangs/volcano_groups.h"
#include "api/object.h"
#include "api/symbol_map.h"
#include "base/input_error.h"
#include "base/shared.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "cluster/owner.h"
#include "evidence/evidence.h"
#include "scheduler/config/configured.h"

namespace ksched::analysis {

// How a workload stands, and why it lacks pods that do not even wait for a node.
struct WorkloadExplanation {
  Owner owner;
  Shared<api::Labels> labels;
  Origin origin;
  bool stored = true;
  std::int64_t wanted = 0;
  std::int64_t running = 0;
  std::int64_t pending = 0;

  // The verdict reads "KIND NAMESPACE/NAME HEADLINE: CAUSE."
  std::string headline;  // "has 2 of 3 pods"
  std::string cause;     // empty if its pending pods, if any, tell all
  Background background;
  std::optional<Fixes> fixes;
  bool isQueued = false;  // Kueue or Volcano gives the verdict
};

// The verdict on a Volcano group, as that of the Job, PodGroup or pod that was asked about.
WorkloadExplanation asWorkload(const api::Object& object, VolcanoExplanation group);

// The cluster is left as it was.
WorkloadExplanation explainWorkload(const scheduler::Scheduler& scheduler, Cluster& cluster,
                                    const api::ObjectPtr& workload, std::size_t fixes);

// Those that have a `cause`, of the workloads that `selects` chooses.
std::vector<WorkloadExplanation> workloadsThatLackPods(const scheduler::Scheduler& scheduler, Cluster& cluster,
                                                       const std::function<bool(const api::Object&)>& selects,
                                                       std::size_t fixes, Warnings& warnings);

}  // namespace ksched::analysis
