#pragma once

#include <vector>

#include "base/symbol.h"
#include "framework/cycle.h"
#include "framework/decision.h"
#include "outcome/by_node.h"
#include "outcome/pod_outcome.h"
#include "outcome/status.h"

// What a cycle says of each node, for Detail::Full.
namespace ksched {

outcome::ByNode<Status> nodeToStatus(const Decision& decision);
// Every plugin that rejects the node, and not only the first.
outcome::ByNode<std::vector<Symbol>> rejectingPlugins(Cycle& cycle);
outcome::ByNode<outcome::NodeScore> nodeScores(const Decision& decision);

}  // namespace ksched
