#pragma once

#include <string>

#include "api/gangs.h"
#include "cluster/gangs.h"

namespace ksched::plugins {

// `minResources`, with `pods` set to minMember. Empty if the PodGroup has none.
api::ResourceList minResourcesOf(const api::PodGroupSpec& spec);

// What is left of those once every node has given what pods outside the gang leave free. Empty if that covers them.
api::ResourceList resourceGap(const Cluster& cluster, const Gang& gang, const api::PodGroupSpec& spec);

// As Go's %v prints it: "map[cpu:{{1500 -3} {<nil>}  DecimalSI}]".
std::string goDump(const api::ResourceList& resources);

}  // namespace ksched::plugins
