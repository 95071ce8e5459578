#pragma once

#include <cstdint>
#include <vector>

#include "api/object.h"
#include "api/symbol_map.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"

namespace ksched::controllers {

// `count` ready and empty nodes named LIKE-new-1 and so on, with their CSINodes, ResourceSlices and DaemonSet pods.
// `labels` take the place of the original's.
std::vector<api::ObjectPtr> cloneNode(const Cluster& cluster, NodeId like, std::int64_t count,
                                      const api::Labels& labels = {});

}  // namespace ksched::controllers
