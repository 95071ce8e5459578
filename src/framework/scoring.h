#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/hash.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "framework/cycle.h"
#include "framework/decision.h"

namespace ksched {

// Fills the decision's scores and totals for its feasible nodes. Returns the error that ends the cycle, if any.
std::string scoreNodes(Decision& decision);

// The feasible nodes that tie for the top total.
std::vector<NodeId> bestNodes(const Decision& decision);

// The real scheduler picks among equals at random. Ours depends only on the seed and the names, so `explain` and
// `schedule` pick alike. The lowest rank wins.
class TieRank {
 public:
  explicit TieRank(const Cycle& cycle);
  std::uint64_t operator()(NodeId node) const {
    const Symbol name = cluster_.nodeName(node);
    return name == chosen_ ? 0 : mix(seed_, name.hash());
  }

 private:
  const Cluster& cluster_;
  std::uint64_t seed_;
  Symbol chosen_;  // by Profile::tieChoices
};

// Scales so that the highest score is 100; with `reverse`, so that it is 0.
void normalizeToHighest(std::span<std::int64_t> scores, bool reverse);

}  // namespace ksched
