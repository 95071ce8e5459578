#pragma once

#include <memory>
#include <string_view>

#include "actors/actor.h"
#include "cluster/cluster.h"

namespace ksched::controllers {

// kube-controller-manager, for the workloads that have a Rollout. It also reports the pods that admission refused.
std::unique_ptr<actors::Actor> makeActor(const Cluster& cluster, const actors::Settings& settings);

// The code of the warning about pods that a workload makes only once its earlier ones run.
inline constexpr std::string_view kPodsToCome = "PodsToCome";

}  // namespace ksched::controllers
