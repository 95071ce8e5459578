#include "plugins/resources/balanced_allocation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "cluster/resource_columns.h"
#include "cluster/resources.h"
#include "plugins/resources/resource_usage.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

// The steps are in the real order, as each of them rounds.
double deviationOf(std::span<const double> fractions) {
  if (fractions.size() < 2) return 0;
  const auto count = static_cast<double>(fractions.size());
  double total = 0, squares = 0;
  for (const double fraction : fractions) total += fraction;
  for (const double fraction : fractions) squares += (fraction - total / count) * (fraction - total / count);
  return std::sqrt(squares / count);
}

// 100 where all resources are equally full.
inline std::int64_t balanceOf(std::span<const double> fractions) {
  const double deviation = fractions.size() == 2 ? std::abs((fractions[0] - fractions[1]) / 2) : deviationOf(fractions);
  return static_cast<std::int64_t>((1 - deviation) * static_cast<double>(kMaxNodeScore));
}

// The lower bound matters only where a sum has wrapped; it keeps the score within an integer.
double fullness(std::int64_t used, std::int64_t allocatable) {
  return std::clamp(static_cast<double>(used) / static_cast<double>(allocatable), -1e9, 1.0);
}

}  // namespace

Scored BalancedAllocation::score(const Cycle& cycle, std::span<const NodeId> nodes,
                                 std::span<std::int64_t> scores) const {
  const std::vector<ScoredResource> resources =
      scoredResources(cycle, args_.resources, Counting::AsBalancedAllocation, nodes);
  if (cycle.release.has(release::Behaviour::BalancedSkipsBestEffort) &&
      std::all_of(resources.begin(), resources.end(), [](const ScoredResource& r) { return r.request == 0; })) {
    return Scored::skip();
  }
  const bool scoresImprovement = cycle.release.has(release::Behaviour::BalancedScoresImprovement);
  const auto scoreAll = [&](auto scored, auto withPod) {
    auto withoutPod = withPod;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      std::size_t count = 0;
      for (const ScoredResource& resource : scored) {
        const ResourceUsage usage = resource.byNode[nodes[i].index()];
        if (usage.allocatable == 0) continue;
        if (scoresImprovement) withoutPod[count] = fullness(usage.used, usage.allocatable);
        withPod[count++] = fullness(wrappingAdd(usage.used, resource.request), usage.allocatable);
      }
      scores[i] = balanceOf({withPod.data(), count});
      if (scoresImprovement) {
        constexpr std::int64_t kHalf = kMaxNodeScore / 2;
        scores[i] = kHalf + (kHalf + scores[i] - balanceOf({withoutPod.data(), count})) / 2;
      }
    }
  };
  // By default there are two, and with a known count the inner loop is unrolled.
  resources.size() == 2 ? scoreAll(std::span<const ScoredResource, 2>(resources), std::array<double, 2>{})
                        : scoreAll(std::span(resources), std::vector<double>(resources.size()));
  return {};
}

}  // namespace ksched::plugins
