#pragma once

#include "actors/scale_up/plan.h"
#include "cluster/cluster.h"

namespace ksched::karpenter {

bool runsIn(const Cluster& cluster);

// One pass of Karpenter 1.13. It leaves the cluster as it is.
scale_up::Plan plan(Cluster& cluster, const scale_up::Question& question);

}  // namespace ksched::karpenter
