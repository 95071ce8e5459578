#pragma once

#include "actors/cluster_autoscaler/flags.h"
#include "actors/cluster_autoscaler/loops.h"
#include "actors/scale_up/plan.h"
#include "cluster/cluster.h"
#include "outcome/scale_up.h"

namespace ksched::cluster_autoscaler {

// For the advised pod of the question. The cluster is left as it was.
scale_up::Advice adviceFor(Cluster& cluster, const Flags& flags, const scale_up::Question& question,
                           const outcome::ScaleUp& answer, const Loops& loops);

}  // namespace ksched::cluster_autoscaler
