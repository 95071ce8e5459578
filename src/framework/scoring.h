#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "framework/decision.h"

namespace ksched {

// Fills the decision's scores and totals for its feasible nodes. Returns the error that ends the cycle, if any.
std::string scoreNodes(Decision& decision);

// The feasible nodes that tie for the top total.
std::vector<NodeId> bestNodes(const Decision& decision);

// The real scheduler picks among equals at random. Ours depends only on the seed and the names, so `explain` and
// `schedule` pick alike. The lowest rank wins.
std::uint64_t tieRank(const Cycle& cycle, NodeId node);

// Scales so that the highest score is 100; with `reverse`, so that it is 0.
void normalizeToHighest(std::span<std::int64_t> scores, bool reverse);

}  // namespace ksched
