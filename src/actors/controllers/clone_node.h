#pragma once

#include <cstdint>
#include <vector>

#include "api/object.h"
#include "api/symbol_map.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"

namespace ksched::controllers {

// LIKE-new-NUMBER
Symbol nameOfClone(Symbol like, std::int64_t number);

// `count` ready and empty nodes, numbered from 1, with their CSINodes, ResourceSlices and DaemonSet pods.
// `labels` take the place of the original's.
std::vector<api::ObjectPtr> cloneNode(const Cluster& cluster, NodeId like, std::int64_t count,
                                      const api::Labels& labels = {});

}  // namespace ksched::controllers
