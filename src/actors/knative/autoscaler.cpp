#include "actors/knative/autoscaler.h"

#include <algorithm>
#include <map>

namespace ksched::knative {
namespace {

std::int64_t ceilingOf(std::int64_t dividend, std::int64_t divisor) { return (dividend + divisor - 1) / divisor; }

// Pods are added in multiples of this, so that each node or zone can get one.
std::int64_t scaleUpFactor(const Problem& problem) {
  if (problem.scheduling.has(PriorityRule::NodeSpread)) return static_cast<std::int64_t>(problem.fleet.byNode().total);
  if (problem.scheduling.has(PriorityRule::ZoneSpread)) return static_cast<std::int64_t>(problem.fleet.byZone().total);
  return 1;
}

std::optional<std::int64_t> wantedByPolicy(const Problem& problem) {
  std::map<Ordinal, std::int64_t> load;
  for (const Ordinal pod : problem.fleet.schedulable()) load[pod] = 0;
  std::int64_t pending = 0;
  for (const VPod& vpod : problem.vpods) {
    pending += std::max<std::int64_t>(0, vpod.wanted - total(vpod.status));
    for (const Placement& placement : vpod.status) load[placement.ordinal] += placement.count;
  }
  const std::int64_t inUse = load.empty() ? 0 : static_cast<std::int64_t>(load.rbegin()->first) + 1;
  if (pending == 0) return inUse;

  std::int64_t perNewPod = problem.capacity;
  if (problem.scheduling.find(PredicateRule::EvenPodSpread) != nullptr) {
    for (const auto& [pod, held] : load) {
      if (held < problem.capacity) perNewPod = std::min(perNewPod, problem.capacity - held);
    }
  }
  const std::int64_t factor = scaleUpFactor(problem);
  if (factor == 0) return std::nullopt;
  return inUse + (ceilingOf(ceilingOf(pending, perNewPod), factor) * factor);
}

}  // namespace

std::optional<std::int64_t> wantedReplicas(const Problem& problem) {
  if (!problem.fleet.absentNode().empty()) return std::nullopt;
  if (problem.algorithm == api::VPodAlgorithm::Policy) return wantedByPolicy(problem);
  std::int64_t wanted = 0;
  for (const VPod& vpod : problem.vpods) wanted += vpod.wanted;
  const std::int64_t floor = problem.algorithm == api::VPodAlgorithm::Current ? problem.minReplicas : 0;
  return std::max(floor, ceilingOf(wanted, problem.capacity));
}

}  // namespace ksched::knative
