#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "actors/actor.h"
#include "analysis/fixes/checked_fix.h"
#include "api/object.h"
#include "api/pod.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "evidence/proposal.h"

namespace ksched::analysis {

// What a quick look showed, with some changes previewed.
struct Probe {
  bool reached = false;
  Symbol node;                               // if reached
  std::vector<api::NamespacedName> victims;  // if reached
  Proposals proposals;                       // if not: what to try on top of those changes
  std::string awaited;                       // if reached only once an autoscaler has brought this
};

// How the goal stands once the changes are carried out and the cluster has settled.
struct Standing {
  std::int64_t running = 0;
  std::int64_t missing = 0;
  std::string result;   // "3 of 3 run"
  Proposals proposals;  // for what is missing
};

// What a search wants to bring about. Each call comes inside a Transaction, so it may change the cluster freely.
class Goal {
 public:
  virtual ~Goal() = default;

  // The sieve. `steps` have been previewed; none at the first call.
  virtual Probe probe(Cluster& cluster, const FixSteps& steps) = 0;
  // The pending pods that may take the room first, with a fix previewed.
  virtual std::vector<api::NamespacedName> rivals(Cluster& cluster, const Probe& success) = 0;

  // The check. After the steps are carried out: sets going what has to run, and returns the pods to schedule.
  virtual std::vector<PodId> start(Cluster& cluster) = 0;
  virtual Standing standing(Cluster& cluster, const FixSteps& steps) = 0;
  // Whether the pod is one of those that the goal is about.
  virtual bool owns(const Cluster& cluster, const api::Pod& pod) const = 0;
};

constexpr std::size_t kMostStepsInAFix = 3;

// Tries proposals and their combinations, wisest first. It keeps those after which nothing is missing and nothing else
// is worse off. The cluster is left as it was.
Fixes searchFixes(const actors::Settings& world, Cluster& cluster, Goal& goal, std::size_t wanted);

}  // namespace ksched::analysis
