#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/fixes/checked_fix.h"
#include "analysis/fixes/fix_search.h"
#include "api/object.h"
#include "api/pod.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "evidence/evidence.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "outcome/podgroup_outcome.h"
#include "scheduler/config/configured.h"

// Explaining a PodGroup of Volcano's, and searching its fixes.
namespace ksched::analysis {

struct VolcanoExplanation {
  api::NamespacedName group;
  std::optional<outcome::PodGroupOutcome> outcome;  // unset if Volcano does not see it
  std::vector<outcome::PodOutcome> pods;            // those that were pending
  Warnings warnings;

  bool stuck = false;
  std::string headline;  // of the group
  std::string cause;
  Background background;
  std::optional<Fixes> fixes;
};

// Whether the pod waits for Volcano, and no profile of a given configuration has taken that name.
bool waitsForVolcano(const scheduler::Scheduler& scheduler, const api::Pod& pod);

// Puts Volcano's answers in the place of those of its pods. The cluster is left as it was.
void answerForVolcano(const scheduler::Scheduler& scheduler, Cluster& cluster, outcome::Outcome& outcome);

// For one of Volcano's pods, PodGroups or Jobs. The cluster is left as it was.
VolcanoExplanation explainUnderVolcano(const scheduler::Scheduler& scheduler, Cluster& cluster,
                                       const api::ObjectPtr& object, std::size_t fixes);

// The scheduler with its first profile answering for Volcano's pods too, which puts their obstacles into words.
scheduler::Scheduler withVolcanoProfile(scheduler::Scheduler scheduler);

}  // namespace ksched::analysis
