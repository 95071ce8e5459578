#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "analysis/fixes/fix_search.h"
#include "base/symbol.h"
#include "evidence/evidence.h"
#include "outcome/pod_outcome.h"

namespace ksched::analysis {

struct ScoredNode : outcome::NodeScore {
  Symbol node;
};

// Why one pod is where it is. No list in it but those of `outcome` grows with the cluster.
struct Explanation {
  struct Reason {
    std::size_t nodes = 0;
    Symbol plugin;
    std::string text;
    std::string names;  // of the nodes, if they are few
  };
  struct NearNode {
    Symbol name;
    std::vector<std::string> obstacles;
  };

  outcome::PodOutcome outcome;
  Warnings warnings;  // of its cycle
  std::size_t nodeCount = 0;
  // The verdict reads "POD HEADLINE: CAUSE."
  std::string headline;  // "fits on none of 12 nodes"
  std::string cause;
  std::string brief;  // the cause in a few words
  std::string needs;
  Background background;
  bool stuck = false;  // it does not run, and would not after another cycle

  std::vector<Reason> funnel;   // each node under the first cause that removes it
  std::vector<Reason> reasons;  // each node under every cause; empty if that is the same
  std::vector<NearNode> nearest;
  std::string preemption;
  std::vector<ScoredNode> topScores;  // the chosen node first
  std::string agreement;              // with what the cluster's scheduler recorded; a clause
  bool contradictsRecord = false;
  std::optional<Fixes> fixes;  // unset if none is needed or was looked for
};

}  // namespace ksched::analysis
