#include "actors/knative/schedule.h"

#include <algorithm>
#include <string>
#include <utility>

#include "actors/knative/autoscaler.h"
#include "base/phrases.h"
#include "base/text.h"

namespace ksched::knative {
namespace {

// `placements` are by ordinal; a pod that is listed twice gets the sum.
std::vector<std::pair<Symbol, std::int64_t>> countsByPod(const Placements& placements) {
  std::vector<std::pair<Symbol, std::int64_t>> counts;
  for (const Placement& placement : placements) {
    const auto same = [&](const auto& entry) { return entry.first == placement.pod; };
    auto entry = std::find_if(counts.begin(), counts.end(), same);
    if (entry == counts.end()) entry = counts.emplace(entry, placement.pod, 0);
    entry->second += placement.count;
  }
  return counts;
}

void warnOnce(Warnings& warnings, Warning warning) {
  const auto same = [&](const Warning& earlier) { return earlier.code == warning.code; };
  if (std::none_of(warnings.begin(), warnings.end(), same)) warnings.push_back(std::move(warning));
}

}  // namespace

outcome::VReplicaOutcome schedule(const Problem& problem, const Options& options, Warnings& warnings) {
  outcome::VReplicaOutcome all;
  all.wantedReplicas = wantedReplicas(problem);
  Placer placer(problem, options.seed);
  for (std::size_t vpod = 0; vpod < problem.vpods.size(); ++vpod) {
    const Answer answer = placer.place(vpod, options.detail);
    if (options.each) placer.forget(vpod);
    warnOfFaults(problem.vpods[vpod], answer, warnings);
    all.vpods.push_back(report(problem, vpod, answer));
  }
  return all;
}

Answer answerFor(const Problem& problem, std::size_t vpod, const Options& options) {
  Placer placer(problem, options.seed);
  for (std::size_t earlier = 0; earlier < vpod && !options.each; ++earlier) placer.place(earlier, /*detail=*/false);
  return placer.place(vpod, options.detail);
}

outcome::VPodOutcome report(const Problem& problem, std::size_t vpod, const Answer& answer) {
  outcome::VPodOutcome out{.key = problem.vpods[vpod].key(),
                           .placements = countsByPod(answer.placements),
                           .pending = answer.left,
                           .firstStep = answer.firstStep,
                           .failedStep = answer.failedStep,
                           .labels = problem.vpods[vpod].object->metadata.labels};
  if (const Symbol node = problem.fleet.absentNode(); !node.empty()) {
    out.result = outcome::VPodResult::Error;
    out.message = concat("node ", goQuoted(node.text()), " not found");
  } else if (answer.left > 0) {
    out.result = outcome::VPodResult::Requeue;
    out.message = concat("insufficient running pods replicas for StatefulSet ", toString(problem.fleet.statefulSet()),
                         " to schedule resource replicas (left: ", answer.left, "): retry requeue after: 5s");
  }
  return out;
}

void warnOfFaults(const VPod& vpod, const Answer& answer, Warnings& warnings) {
  if (!answer.lostByWrapping.empty()) {
    warnOnce(warnings, {"WrappedScore", concat(api::describe(*vpod.object), ": the score of ", answer.lostByWrapping,
                                               " wrapped past 2^64, so the best pod lost; lower the weight of "
                                               "RemoveWithHighestOrdinalPriority or raise the others")});
  }
  if (answer.left == 0 && total(answer.placements) > answer.target) {
    warnOnce(warnings, {"SurplusVReplicas",
                        concat(api::describe(*vpod.object), " wants ", counted(answer.target, "vreplica"),
                               ", but the descheduler leaves ", total(answer.placements), " and reports no error")});
  }
}

outcome::VReplicaOutcome observed(const Problem& problem) {
  outcome::VReplicaOutcome all;
  for (const VPod& vpod : problem.vpods) {
    Placements status = vpod.status;
    sortByOrdinal(status);
    all.vpods.push_back({.key = vpod.key(), .placements = countsByPod(status), .labels = vpod.object->metadata.labels});
  }
  return all;
}

}  // namespace ksched::knative
