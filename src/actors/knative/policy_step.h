#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "actors/knative/occupancy.h"
#include "actors/knative/vpod_outcome.h"

namespace ksched::knative {

// Predicates and priorities, run once to add or remove one vreplica. It takes time in proportion to the pods.
class PolicyStep {
 public:
  PolicyStep(const Problem& problem, const Occupancy& occupancy, std::size_t vpod, outcome::VPodAction action);

  // The pods tied for the top total; empty if the step failed.
  const std::vector<Ordinal>& best() const { return best_; }
  // A pod that would have won, had its total not wrapped past 2^64.
  std::optional<Ordinal> lostByWrapping() const { return lostByWrapping_; }
  outcome::VPodStep report() const;

 private:
  // This vpod's vreplicas in each domain; empty for a domain where it has no entry.
  using Spread = std::vector<std::optional<std::int64_t>>;

  Spread spreadOver(const Domains& domains) const;
  void filter(const Predicate& predicate);
  void filterByPartitions(const Predicate& predicate);
  void filterBySkew(const Predicate& predicate);
  template <class Test>
  void rejectIf(const Predicate& predicate, const Test& rejects);
  void keepPodsInStatus(const VPod& vpod);
  void score();
  std::vector<std::int64_t> penalties(PriorityRule rule) const;
  std::vector<std::int64_t> unevenness(const Domains& domains, int change) const;

  const Fleet& fleet_;
  const Policy& policy_;
  const std::vector<std::int64_t>& free_;
  const std::vector<Occupancy::Entry>& entries_;
  outcome::VPodAction action_;

  std::vector<std::pair<Ordinal, const Predicate*>> rejected_;
  std::vector<Ordinal> feasible_;
  std::vector<std::pair<const Priority*, std::vector<std::int64_t>>> penalties_;  // each as long as feasible_
  std::vector<std::uint64_t> totals_;
  const Priority* failedPriority_ = nullptr;
  std::vector<Ordinal> best_;
  std::optional<Ordinal> lostByWrapping_;
};

}  // namespace ksched::knative
