#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "actors/kueue/decision.h"
#include "actors/kueue/quota_tree.h"
#include "api/kueue.h"
#include "api/pod.h"
#include "api/symbol_map.h"
#include "base/symbol.h"
#include "base/time.h"
#include "cluster/cluster.h"

namespace ksched::kueue {

// A Workload during a run of Kueue's scheduler.
struct Applicant {
  Applicant(const Cluster& cluster, const api::KueueWorkload& workload);

  struct PodSet {
    Symbol name;
    std::int64_t count = 0;
    std::int64_t minCount = 0;
    const api::PodSpec* spec = nullptr;
    std::vector<std::pair<Symbol, std::int64_t>> requests;  // of one pod
  };

  const api::KueueWorkload* object;
  std::int32_t priority;
  Time queuedAt;
  std::vector<PodSet> podSets;
  std::string refusal;  // of its requests, by their limits or a LimitRange

  Branch* queue = nullptr;  // where it waits, or holds quota
  bool holds = false;
  Usage usage;
  std::vector<api::KueueWorkload::Assignment> assignments;
  std::vector<api::KueueWorkload::CheckState> checks;
  Time reservedAt;
  bool wasEvicted = false;  // in this run

  // Where each search for a flavor resumes: by pod set, then by resource.
  std::vector<api::SymbolMap<std::size_t>> resumeAt;
  Decision decision;
};

// Among the Workloads that wait in one ClusterQueue.
struct InLine {
  bool operator()(const Applicant* a, const Applicant* b) const;
};

// The Workloads that hold quota, by ClusterQueue.
using Holders = std::unordered_map<const Branch*, std::vector<Applicant*>>;

// What a stored admission uses, less the pods that have ended.
Usage usageOf(const api::KueueWorkload& workload);

// Later than every time of a snapshot.
inline constexpr Time kNow = Time{} + seconds(7'300'000'000);

}  // namespace ksched::kueue
