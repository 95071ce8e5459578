#pragma once

#include "actors/knative/explanation.h"
#include "actors/knative/vpod_outcome.h"
#include "page/page.h"

namespace ksched::knative {

// Without `wide`, its length does not grow with the StatefulSet.
void printVPodExplanation(Page& page, const knative::Problem& problem, const knative::Explanation& explanation,
                          bool wide);

}  // namespace ksched::knative
