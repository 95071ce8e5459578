#pragma once

#include <memory>

#include "actors/actor.h"
#include "actors/scale_up/plan.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "scheduler/config/configured.h"

// Karpenter and Cluster Autoscaler as one actor, since a cluster may have both.
namespace ksched::autoscalers {

bool runIn(const Cluster& cluster);

// Each pod gets the more hopeful of the two answers. The cluster is left as it was.
scale_up::Plan forecast(Cluster& cluster, const scale_up::Question& question);

// The same for one rejected pod and the other pending pods of its workload, with advice for that one.
scale_up::Plan forecastFor(Cluster& cluster, PodId pod);

// The nodes that they make and remove. A change by hand to one of them does not last.
NodeSet nodesOwned(const Cluster& cluster);

std::unique_ptr<actors::Actor> makeActor(const Cluster& cluster, const actors::Settings& settings);

}  // namespace ksched::autoscalers
