#pragma once

#include <string>

#include "cluster/cluster.h"

namespace ksched::analysis {

// What a pod asks for: "cpu 2, memory 8Gi, claim data-db-2".
std::string needsOf(const Cluster& cluster, PodId pod);

}  // namespace ksched::analysis
