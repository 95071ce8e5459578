#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "analysis/fixes/fix_search.h"
#include "analysis/gangs/gang_tables.h"

namespace ksched::analysis {

struct GangExplanation {
  outcome::PodGroupOutcome outcome;
  std::vector<outcome::PodOutcome> pods;  // its pending members, once the run has settled
  bool stuck = false;
  // The verdict reads "GANG HEADLINE: CAUSE."
  std::string headline;
  std::string cause;
  std::vector<std::string> background;
  GangTables tables;
  std::vector<std::string> remarks;  // on what the pods report
  std::optional<Fixes> fixes;        // unset if none was looked for
};

struct GangExplanations {
  std::vector<GangExplanation> gangs;
  Warnings warnings;
};

// Settles the whole queue once, as `schedule` does, and explains each gang's part in that. The cluster is left as it
// was.
GangExplanations explainGangs(const scheduler::Scheduler& scheduler, Cluster& cluster,
                              const std::vector<const Gang*>& gangs, outcome::Detail detail, std::size_t fixes);

}  // namespace ksched::analysis
