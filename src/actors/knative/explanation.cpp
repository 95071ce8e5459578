#include "actors/knative/explanation.h"

#include <algorithm>
#include <map>
#include <set>

#include "actors/knative/autoscaler.h"
#include "base/text.h"

namespace ksched::knative {
namespace {

std::vector<PodShare> sharesOf(const Problem& problem, const VPod& vpod, const Answer& answer) {
  std::vector<PodShare> shares;
  for (const FleetPod& pod : problem.fleet.pods()) {
    shares.push_back(
        {.pod = pod, .heldByOthers = answer.heldByOthers.empty() ? 0 : answer.heldByOthers[shares.size()]});
  }
  const auto add = [&](const Placements& placements, std::int64_t PodShare::* column) {
    for (const Placement& placement : placements) {
      auto share =
          std::find_if(shares.begin(), shares.end(), [&](const auto& on) { return on.pod.name == placement.pod; });
      if (share == shares.end()) {
        share = shares.insert(share, {.pod = {.name = placement.pod, .obstacle = Obstacle::Absent}, .inFleet = false});
      }
      (*share).*column += placement.count;
    }
  };
  add(vpod.status, &PodShare::inStatus);
  add(answer.placements, &PodShare::placed);
  add(answer.abandoned, &PodShare::attempted);
  return shares;
}

Distribution distribution(const std::vector<PodShare>& shares, Symbol FleetPod::* domain) {
  std::map<Symbol, std::int64_t, ByText> counts;
  for (const PodShare& share : shares) {
    if ((share.pod.*domain).empty() || (share.pod.obstacle != Obstacle::None && share.placed == 0)) continue;
    counts[share.pod.*domain] += share.placed;
  }
  if (counts.empty()) return {};
  const auto [lowest, highest] = std::minmax_element(counts.begin(), counts.end(),
                                                     [](const auto& a, const auto& b) { return a.second < b.second; });
  return {{counts.begin(), counts.end()}, highest->second - lowest->second};
}

std::vector<Symbol> zonesWithoutPods(const Fleet& fleet) {
  std::set<Symbol, ByText> zones;
  for (const UsableNode& node : fleet.usableNodes()) zones.insert(node.zone);
  for (const Ordinal pod : fleet.schedulable()) zones.erase(fleet.pods()[pod].zone);
  return {zones.begin(), zones.end()};
}

// Past this, more pods cannot help: all vpods fit on the new ones alone, and this one can have a pod per vreplica.
std::size_t mostUsefulPods(const Problem& problem, const Answer& answer) {
  if (problem.algorithm != api::VPodAlgorithm::Current && problem.fleet.usableNodes().empty()) return 0;
  std::int64_t vreplicas = 0;
  for (const VPod& vpod : problem.vpods) vreplicas += std::max({vpod.wanted, total(vpod.status), problem.minReplicas});
  const std::int64_t room = kMaxPods - static_cast<std::int64_t>(problem.fleet.pods().size());
  return static_cast<std::size_t>(std::min(room, (vreplicas / problem.capacity) + answer.target + 1));
}

// Doubles the number of new pods until the vpod fits, then halves the gap to the last number that failed.
std::optional<std::size_t> findPodsNeeded(const Problem& problem, std::size_t vpod, const Options& options,
                                          std::size_t most) {
  const auto fitsWith = [&](std::size_t count) {
    Problem grown = problem;
    grown.fleet.grow(count);
    return answerFor(grown, vpod, options).left == 0;
  };
  std::size_t tooFew = 0;
  std::size_t enough = 0;
  while (enough == 0) {
    if (tooFew == most) return std::nullopt;
    const std::size_t count = std::clamp<std::size_t>(2 * tooFew, 1, most);
    (fitsWith(count) ? enough : tooFew) = count;
  }
  while (enough - tooFew > 1) {
    const std::size_t count = (tooFew + enough) / 2;
    (fitsWith(count) ? enough : tooFew) = count;
  }
  return enough;
}

outcome::Fix scaleUpFix(Fleet fleet, std::size_t added) {
  const api::NamespacedName set = fleet.statefulSet();
  const std::size_t before = fleet.pods().size();
  fleet.grow(added);
  const auto scaled = std::make_shared<api::StatefulSet>(fleet.object());
  scaled->spec.replicas = static_cast<std::int32_t>(before + added);
  outcome::Fix fix{.summary = concat("Scale StatefulSet ", toString(set), " from ", before, " to ", before + added),
                   .commands = {concat("kubectl -n ", shellWord(set.ns.text()), " scale statefulset/",
                                       shellWord(set.name.text()), " --replicas=", before + added)},
                   .edits = {{fleet.object().clone(), scaled}}};
  for (Ordinal ordinal = before; ordinal < before + added; ++ordinal) {
    const auto pod = std::make_shared<api::Pod>();
    pod->metadata = {.name = fleet.pods()[ordinal].name, .ns = set.ns};
    pod->spec.nodeName = fleet.pods()[ordinal].node;
    fix.edits.push_back({nullptr, pod});
  }
  return fix;
}

}  // namespace

Explanation explain(const Problem& problem, std::size_t vpod, Options options, Warnings& warnings) {
  options.detail = true;
  Explanation out{.answer = answerFor(problem, vpod, options)};
  warnOfFaults(problem.vpods[vpod], out.answer, warnings);
  out.outcome = report(problem, vpod, out.answer);
  out.pods = sharesOf(problem, problem.vpods[vpod], out.answer);
  out.byPod = distribution(out.pods, &FleetPod::name);
  out.byNode = distribution(out.pods, &FleetPod::node);
  out.byZone = distribution(out.pods, &FleetPod::zone);
  out.zonesWithoutPods = zonesWithoutPods(problem.fleet);
  out.wantedReplicas = wantedReplicas(problem);
  if (out.outcome.result != outcome::VPodResult::Requeue) return out;

  options.detail = false;
  out.mostPodsTried = mostUsefulPods(problem, out.answer);
  out.podsNeeded = findPodsNeeded(problem, vpod, options, out.mostPodsTried);
  if (out.podsNeeded) out.outcome.fixes.push_back(scaleUpFix(problem.fleet, *out.podsNeeded));
  return out;
}

}  // namespace ksched::knative
