#pragma once

#include <memory>

#include "actors/actor.h"
#include "cluster/cluster.h"

namespace ksched::knative {

// Null unless the settings ask for vpods.
std::unique_ptr<actors::Actor> makeActor(const Cluster& cluster, const actors::Settings& settings);

}  // namespace ksched::knative
