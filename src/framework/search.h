#pragma once

#include <optional>
#include <span>
#include <vector>

#include "framework/cycle.h"

namespace ksched {

struct Search {
  std::vector<NodeId> feasible;
  std::vector<Rejection> rejections;
  std::optional<Rejection> error;  // the first one met
};

// Filters `nodes` from the cluster's search start, and stops where one thread of the real scheduler would.
Search findFeasibleNodes(Cycle& cycle, std::span<const NodeId> nodes);

}  // namespace ksched
