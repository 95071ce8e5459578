#pragma once

#include "outcome/vpod_outcome.h"
#include "render/page.h"
#include "vreplica/explanation.h"

namespace ksched::render {

// A row for each vpod, and the autoscaler's answer.
void printVPods(Page& page, const outcome::VReplicaOutcome& all, bool wide);

// Without `wide`, its length does not grow with the StatefulSet.
void printVPodExplanation(Page& page, const vreplica::Problem& problem, const vreplica::Explanation& explanation,
                          bool wide);

}  // namespace ksched::render
