#include "plugins/resources/node_resources_fit.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "api/plugin_args.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "cluster/ids.h"
#include "framework/plugin.h"
#include "plugins/resources/resource_usage.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

constexpr std::string_view kSidecarsDisabled =
    "Pod has a restartable init container and the SidecarContainers feature is disabled";

bool hasForbiddenSidecar(const Cycle& cycle) {
  const SharedList<api::Container>& containers = cycle.pod.spec.initContainers;
  return !cycle.release.has(release::Behaviour::SidecarsAllowed) &&
         std::any_of(containers.begin(), containers.end(), [](const api::Container& c) { return c.isSidecar(); });
}

// The mean of each node's scores for the resources that count there.
template <class ScoreOf>
void weighResources(const std::vector<ScoredResource>& resources, std::span<const NodeId> nodes,
                    std::span<std::int64_t> scores, ScoreOf scoreOf) {
  for (std::size_t i = 0; i < scores.size(); ++i) {
    std::int64_t sum = 0, weights = 0;
    for (const ScoredResource& resource : resources) {
      const ResourceUsage usage = resource.byNode[nodes[i].index()];
      if (usage.allocatable == 0) continue;
      sum += scoreOf(wrappingAdd(usage.used, resource.request), usage.allocatable) * resource.weight;
      weights += resource.weight;
    }
    // The default weights add up to 2, and a division by a constant is far quicker.
    scores[i] = weights == 2 ? sum / 2 : sum / std::max<std::int64_t>(weights, 1);
  }
}

std::int64_t percentOf(std::int64_t part, std::int64_t whole) { return wrappingMultiply(part, kMaxNodeScore) / whole; }

// Unlike the other strategies it leaves out resources that score 0, and rounds.
std::int64_t shapedScore(const std::vector<ScoredResource>& resources, const std::vector<api::ShapePoint>& shape,
                         NodeId node) {
  std::int64_t sum = 0, weights = 0;
  for (const ScoredResource& resource : resources) {
    const ResourceUsage usage = resource.byNode[node.index()];
    if (usage.allocatable == 0) continue;
    const std::int64_t used = wrappingAdd(usage.used, resource.request);
    const std::int64_t score = api::scoreAt(shape, used > usage.allocatable ? 100 : percentOf(used, usage.allocatable));
    if (score <= 0) continue;
    sum += score * resource.weight;
    weights += resource.weight;
  }
  return weights == 0 ? 0 : std::llround(static_cast<double>(sum) / static_cast<double>(weights));
}

}  // namespace

ResourceDemand::ResourceDemand(Resources requests, const DeviceResources* devices)
    : requests_(std::move(requests)),
      devices_(devices != nullptr && !devices->empty() ? devices : nullptr),
      excusesAbsent_(devices != nullptr && devices->excuseAbsentResources(requests_)),
      asks_{{api::kPods, 1},
            {api::kCpu, requests_.cpu},
            {api::kMemory, requests_.memory},
            {api::kEphemeralStorage, requests_.ephemeralStorage}} {
  for (const auto& [name, amount] : requests_.scalars) asks_.push_back({name, amount});
}

FitFilter::FitFilter(const Cycle& cycle, Resources requests)
    : cycle_(cycle),
      demand_(std::move(requests), &cycle.cluster.index<DeviceResources>()),
      tooLarge_(cycle.release.has(release::Behaviour::LargerThanNodeIsUnresolvable) ? Code::UnschedulableAndUnresolvable
                                                                                    : Code::Unschedulable) {
  const auto& columns = cycle.cluster.index<ResourceColumns>();
  slots_ = columns.of(api::kPods).data();
  tests_.reserve(demand_.asks().size());
  for (std::size_t ask = ResourceDemand::kCpu; ask < demand_.asks().size(); ++ask) {
    const auto [resource, amount] = demand_.asks()[ask];
    if (amount > 0) tests_.push_back({ResourceDemand::bitOf(ask), amount, columns.of(resource).data()});
  }
  if (demand_.asks().size() > ResourceDemand::kLastBit + 1) {
    cycle.warn("NotModelled", concat(api::describe(cycle.pod),
                                     " asks for more than 60 extended resources; a shortage "
                                     "of one of the last is reported for all of them"));
  }
}

void FitFilter::sift(Candidates& candidates) const {
  if (demand_.dependsOnDevices()) return FilterOf::sift(candidates);
  const std::span<const Test> tests = tests_;
  candidates.keep([this, tests, slots = slots_](NodeId node) {
    ResourceDemand::Shortage shortage;
    shortage.testSlots(slots[node.index()]);
    for (const Test& test : tests) shortage.testAsked(test.bit, test.amount, test.byNode[node.index()]);
    return verdictOn(shortage);
  });
}

std::vector<std::string> FitFilter::reasons(Verdict verdict) const {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < demand_.asks().size(); ++i) {
    if ((verdict.detail & ResourceDemand::bitOf(i)) == 0) continue;
    texts.push_back(i == ResourceDemand::kPodSlot ? "Too many pods"
                                                  : concat("Insufficient ", demand_.asks()[i].resource));
  }
  return texts;
}

bool NodeResourcesFit::ignores(Symbol resource) const {
  const std::string_view group = resource.text().substr(0, resource.text().find('/'));
  return api::isExtendedResource(resource) &&
         (contains(args_.ignoredResources, resource) || contains(args_.ignoredResourceGroups, group));
}

Prepared NodeResourcesFit::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  if (hasForbiddenSidecar(cycle)) {
    if (!cycle.release.has(release::Behaviour::SidecarsRejectedInPreFilter)) {
      return failingFilter(std::string(kSidecarsDisabled), Code::UnschedulableAndUnresolvable);
    }
    return Status(Code::UnschedulableAndUnresolvable, std::string(kSidecarsDisabled));
  }
  const api::ResourceList wanted = api::podRequests(cycle.pod, cycle.release);
  Resources requests(wanted);
  for (const auto& entry : wanted) {
    if (ignores(entry.first)) requests.scalars.erase(entry.first);
  }
  return std::make_unique<FitFilter>(cycle, std::move(requests));
}

Prepared NodeResourcesFit::filterWithoutPreFilter(const Cycle& /*cycle*/, Effects& /*effects*/) const {
  return failingFilter(missingState("error reading", "PreFilter", *this));
}

Scored NodeResourcesFit::score(const Cycle& cycle, std::span<const NodeId> nodes,
                               std::span<std::int64_t> scores) const {
  const std::vector<ScoredResource> resources = scoredResources(cycle, args_.resources, Counting::AsFit, nodes);
  switch (args_.strategy) {
    case api::ScoringStrategy::LeastAllocated:
      weighResources(resources, nodes, scores, [](std::int64_t used, std::int64_t total) {
        return used > total ? 0 : percentOf(wrappingSubtract(total, used), total);
      });
      break;
    case api::ScoringStrategy::MostAllocated:
      weighResources(resources, nodes, scores,
                     [](std::int64_t used, std::int64_t total) { return percentOf(std::min(used, total), total); });
      break;
    case api::ScoringStrategy::RequestedToCapacityRatio:
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        scores[i] = shapedScore(resources, args_.shape, nodes[i]);
      }
      break;
  }
  return {};
}

}  // namespace ksched::plugins
