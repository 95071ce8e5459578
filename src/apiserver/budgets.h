#pragma once

#include <unordered_map>

#include "api/disruption_budget.h"
#include "cluster/cluster.h"

namespace ksched::apiserver {

// How many of its pods may be evicted now. A pod counts as healthy once it is bound; a stored status says how many of
// those that were bound at the start are not.
std::int64_t disruptionsAllowed(const Cluster& cluster, const api::PodDisruptionBudget& budget);

// The evictions of one moment: each draws on what the budgets allowed before any of them.
class Evictions {
 public:
  explicit Evictions(const Cluster& cluster) : cluster_(cluster) {}

  // Null if the pod may go, which is then counted; else the budget that keeps it.
  const api::PodDisruptionBudget* request(const api::Pod& pod);

 private:
  const Cluster& cluster_;
  std::unordered_map<api::NamespacedName, std::int64_t> left_;
};

}  // namespace ksched::apiserver
