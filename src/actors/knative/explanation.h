#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "actors/knative/schedule.h"

namespace ksched::knative {

struct PodShare {
  FleetPod pod;
  bool inFleet = true;  // false for a name in a status that is past spec.replicas, or of another StatefulSet
  std::int64_t inStatus = 0;
  std::int64_t placed = 0;
  std::int64_t attempted = 0;  // when `policy` gave up
  std::int64_t heldByOthers = 0;
};

// A vpod's vreplicas over the pods, nodes or zones that have a schedulable pod or hold some of them.
struct Distribution {
  std::vector<std::pair<Symbol, std::int64_t>> counts;
  std::int64_t skew = 0;  // the highest count less the lowest
};

struct Explanation {
  outcome::VPodOutcome outcome;
  Answer answer;
  std::vector<PodShare> pods;
  Distribution byPod;
  Distribution byNode;
  Distribution byZone;
  std::vector<Symbol> zonesWithoutPods;
  std::optional<std::int64_t> wantedReplicas;
  // For a Requeue: a number of new pods with which it is Scheduled, and with one fewer is not.
  std::optional<std::size_t> podsNeeded;
  std::size_t mostPodsTried = 0;
};

Explanation explain(const Problem& problem, std::size_t vpod, Options options, Warnings& warnings);

}  // namespace ksched::knative
