#pragma once

#include "actors/knative/explanation.h"
#include "outcome/vpod_outcome.h"
#include "render/page.h"

namespace ksched::render {

// A row for each vpod, and the autoscaler's answer.
void printVPods(Page& page, const outcome::VReplicaOutcome& all, bool wide);

// Without `wide`, its length does not grow with the StatefulSet.
void printVPodExplanation(Page& page, const knative::Problem& problem, const knative::Explanation& explanation,
                          bool wide);

}  // namespace ksched::render
