#pragma once

#include <string>
#include <vector>

#include "cluster/cluster.h"
#include "evidence/proposal.h"

namespace ksched::analysis {

// The shell lines that make a change to a pod through the workload that owns it. Adds to `cautions` what they disturb.
// `fellows` get the same change: they have the same owner, or none.
std::vector<std::string> patchCommands(const Cluster& cluster, const api::Pod& pod, const std::vector<PodId>& fellows,
                                       PodPatch patch, std::vector<std::string>& cautions);

// One command line for each object, however many of the replacements are for it.
std::vector<std::string> replacementCommands(const std::vector<Replacement>& replacements);

}  // namespace ksched::analysis
