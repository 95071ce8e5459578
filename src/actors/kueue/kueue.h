#pragma once

#include <memory>

#include "actors/actor.h"
#include "cluster/cluster.h"

namespace ksched::kueue {

// Kueue 0.19. It acts before the controllers, as its webhooks hold a Job or pod before anything else sees it.
std::unique_ptr<actors::Actor> makeActor(const Cluster& cluster, const actors::Settings& settings);

}  // namespace ksched::kueue
