#pragma once

#include <cstddef>
#include <cstdint>

#include "actors/knative/placer.h"
#include "actors/knative/vpod_outcome.h"

namespace ksched::knative {

struct Options {
  std::uint64_t seed = 0;
  bool each = false;    // every vpod starts from the untouched snapshot
  bool detail = false;  // adds firstStep and failedStep
};

// Places all vpods, in the order of their keys.
outcome::VReplicaOutcome schedule(const Problem& problem, const Options& options, Warnings& warnings);

// What schedule() finds for one vpod. Empty if a pod's Node is absent.
Answer answerFor(const Problem& problem, std::size_t vpod, const Options& options);

outcome::VPodOutcome report(const Problem& problem, std::size_t vpod, const Answer& answer);

// Adds a warning if the answer shows a fault of the real scheduler, unless there is one of that fault already.
void warnOfFaults(const VPod& vpod, const Answer& answer, Warnings& warnings);

// The placements in the status of each vpod, and nothing else.
outcome::VReplicaOutcome observed(const Problem& problem);

}  // namespace ksched::knative
