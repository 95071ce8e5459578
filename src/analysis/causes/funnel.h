#pragma once

#include <vector>

#include "analysis/causes/survey.h"

namespace ksched::analysis {

// The nodes that share one cause, nearest first.
struct CauseGroup {
  const Cause* cause;
  std::vector<Obstacle> obstacles;
};

// The obstacles of the nodes in `among`, by topic and then commonest first.
std::vector<CauseGroup> groupByCause(const Survey& survey, const NodeSet& among);

// The same, with each node only under the first cause that removes it. Once the closed nodes are gone, a cause that
// stops all the rest ends the funnel: whatever else is wrong with them, mending it would not be enough.
std::vector<CauseGroup> funnelOf(const Survey& survey, const Cluster& cluster);

std::vector<NodeId> nodesOf(Obstacles obstacles);

inline bool closesNode(Topic topic) { return topic == Topic::Cordon || topic == Topic::Taint; }

}  // namespace ksched::analysis
