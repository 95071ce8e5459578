#pragma once

#include <string>
#include <vector>

#include "analysis/causes/funnel.h"

namespace ksched::analysis {

// One or two sentences on why the funnel leaves no node, starting in lower case and without the last full stop.
// The causes that it names add to `background`.
std::string rootCause(const Cluster& cluster, const Survey& survey, const std::vector<CauseGroup>& funnel,
                      Background& background);

// The last cause in a few words, with the rule that confines the pod to those nodes.
std::string briefCause(const Cluster& cluster, const std::vector<CauseGroup>& funnel);

// The root cause of a pod that was refused before any node was tried.
std::string rootCause(Obstacles refusals, Background& background);

}  // namespace ksched::analysis
