#pragma once

#include <vector>

#include "actors/cluster_autoscaler/flags.h"
#include "actors/cluster_autoscaler/simulator.h"
#include "actors/cluster_autoscaler/templates.h"
#include "base/symbol.h"
#include "cluster/cluster.h"

namespace ksched::cluster_autoscaler {

struct Expansion {
  Symbol group;
  const Template* made = nullptr;
  Estimate estimate;
};

// Those that --expander keeps, in the order given.
std::vector<const Expansion*> bestOf(const Cluster& cluster, const Flags& flags,
                                     const std::vector<Expansion>& expansions);

}  // namespace ksched::cluster_autoscaler
