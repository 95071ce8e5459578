#pragma once

#include "actors/actor.h"
#include "cluster/cluster.h"
#include "outcome/outcome.h"

namespace ksched::world {

// Gives the programs of the cluster turns until all rest. Inside a Transaction, the cluster ends as it was.
outcome::Outcome settle(Cluster& cluster, const actors::Settings& settings);

}  // namespace ksched::world
