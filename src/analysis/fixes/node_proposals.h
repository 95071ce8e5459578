#pragma once

#include <cstdint>

#include "analysis/causes/survey.h"
#include "analysis/fixes/checked_fix.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "evidence/change.h"
#include "evidence/proposal.h"

namespace ksched::analysis {

// A new node like one of those surveyed. Only if no such copy would do: one that differs in what the pod needs.
void proposeNewNode(const Cluster& cluster, const Survey& survey, Proposals& out);

// `count` empty copies of a node, each with its DaemonSet pods.
Proposal addingNodes(AddNodes nodes);

// Where `steps` have added nodes already: raises the count of the proposed ones to about what `missing` such pods need.
void addNodesForAll(const Cluster& cluster, PodId pod, std::int64_t missing, const FixSteps& steps,
                    Proposals& proposals);

}  // namespace ksched::analysis
