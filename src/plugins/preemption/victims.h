#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "framework/trial.h"

namespace ksched::plugins {

// What a preemption on one node would take, and the measures by which nodes are compared.
struct Victims {
  NodeId node;
  std::vector<PodId> pods;
  std::int64_t brokenBudgets = 0;
  std::int32_t firstPriority = 0;  // of pods[0], which is not the highest in a release that leaves them unsorted
  std::int64_t prioritySum = 0;
  std::int64_t startOfMostImportant = 0;
  std::optional<Rejection> stillRejected;  // even with every pod of lower priority gone
};

// The fewest and least important pods whose eviction lets the cycle's pod onto the node, which has pods of lower
// priority.
Victims selectVictims(const Cycle& cycle, Trial& trial, NodeId node);

// The candidate that harms least.
const Victims& leastHarmful(const Cycle& cycle, const std::vector<Victims>& candidates);

}  // namespace ksched::plugins
