#pragma once

#include "actors/karpenter/inventory.h"
#include "actors/karpenter/pass.h"
#include "actors/scale_up/plan.h"
#include "cluster/cluster.h"
#include "outcome/scale_up.h"

namespace ksched::karpenter {

// For the advised pod of the question.
scale_up::Advice adviceFor(const Cluster& cluster, const scale_up::Question& question, const outcome::ScaleUp& answer,
                           const Inventory& inventory, Pass& pass);

}  // namespace ksched::karpenter
