#pragma once

#include <memory>

#include "actors/actor.h"
#include "cluster/cluster.h"

namespace ksched::kube_scheduler {

// Null if the settings have no scheduler.
std::unique_ptr<actors::Actor> makeActor(const Cluster& cluster, const actors::Settings& settings);

}  // namespace ksched::kube_scheduler
