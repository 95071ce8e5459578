#pragma once

#include "base/id.h"
#include "base/id_set.h"

namespace ksched {

// An id belongs to a name for the Cluster's life, also while no object has that name.
using NodeId = Id<struct NodeTag>;
using PodId = Id<struct PodTag>;
using NodeSet = IdSet<NodeId>;

}  // namespace ksched
