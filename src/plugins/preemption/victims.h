#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "framework/trial.h"

namespace ksched::plugins {

// A pod that has not started counts as starting now.
std::int64_t startOf(const api::Pod& pod);

// For each of the pods, given from the most important, whether evicting it after those before it breaks a budget.
std::vector<bool> breakBudgets(const Cluster& cluster, const std::vector<PodId>& pods);

struct Victims {
  NodeId node;
  std::vector<PodId> pods;
  std::int64_t brokenBudgets = 0;
  std::int32_t firstPriority = 0;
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
