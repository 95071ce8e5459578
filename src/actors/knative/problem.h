#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "actors/knative/fleet.h"
#include "actors/knative/policy.h"
#include "actors/knative/vpods.h"
#include "api/config_map.h"
#include "api/vpod.h"
#include "cluster/cluster.h"

namespace ksched::knative {

// All that one scheduler works from. It points into the snapshot.
struct Problem {
  api::VPodAlgorithm algorithm{};
  std::int64_t capacity = 0;
  std::int64_t minReplicas = 0;
  bool restarted = false;
  Fleet fleet;
  std::vector<VPod> vpods;
  Policy scheduling;
  std::optional<Policy> descheduling;
};

// Throws InputError for a setting that is missing or names something that the snapshot lacks.
Problem buildProblem(const Cluster& cluster, const api::VPodScheduler& settings, Warnings& warnings);

}  // namespace ksched::knative
