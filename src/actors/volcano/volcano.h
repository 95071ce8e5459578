#pragma once

#include <memory>

#include "actors/actor.h"
#include "cluster/cluster.h"

namespace ksched::volcano {

// Volcano 1.15's scheduler and controllers. They share the nodes with kube-scheduler, which is taken to act first.
std::unique_ptr<actors::Actor> makeActor(const Cluster& cluster, const actors::Settings& settings);

}  // namespace ksched::volcano
