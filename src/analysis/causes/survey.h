#pragma once

#include <cstddef>
#include <vector>

#include "evidence/evidence.h"
#include "framework/trial.h"
#include "scheduler/scheduler.h"

namespace ksched::analysis {

// Every obstacle between one pod and the nodes. It refers to the attempt's cycle, and lasts until the next Edit.
class Survey {
 public:
  struct Node {
    NodeId id;
    Obstacles obstacles;
    double shortfall = 0;
    bool ruledOut = false;  // PreFilter named other nodes; only the plugins that did so were asked

    bool yieldsToEviction() const;
    bool lacksOnlyRoom() const;
  };

  struct Scope {
    NodeId only;               // none for all nodes
    bool everyFilter = false;  // ask them all, even about nodes that PreFilter ruled out
  };

  Survey(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod, scheduler::Attempt& attempt,
         Scope scope);
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;

  // Why PreEnqueue or PreFilter refused the pod as a whole. If there is any, no node was tried.
  Obstacles refusals() const { return nodes_.empty() ? Obstacles(evidence_.obstacles()) : Obstacles(); }
  // Those with an obstacle, nearest first: by fewest obstacles, then by the smallest shortfall.
  const std::vector<Node>& nodes() const { return nodes_; }
  // Up to `limit` of the nearest nodes that PreFilter left, if it left any, and at most `alike` with the same set of
  // causes.
  std::vector<const Node*> varied(std::size_t limit, std::size_t alike) const;

 private:
  void askAboutRefusal(const Context& context, PodId pod, const Status& refusal);
  void askFilters(Cycle& cycle, const Failure& failure, Scope scope);
  void ask(const Cycle& cycle, std::size_t filter, NodeId node, const Occupancy& occupancy);
  void rankNodes(const NodeSet& ruledOut);

  Evidence evidence_;
  std::vector<Node> nodes_;
};

}  // namespace ksched::analysis
