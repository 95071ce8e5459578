#pragma once

#include <string>
#include <vector>

#include "scheduler/scheduler.h"

namespace ksched::analysis {

struct FilterCheck {
  Symbol plugin;
  bool applies = false;                // false if the pod gives the plugin nothing to check
  std::vector<std::string> obstacles;  // none if the node passes
};

// Each Filter plugin's view of one node, in pipeline order. Empty if the pod's cycle never gets to Filter.
std::vector<FilterCheck> checkNode(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod, NodeId node);

struct RejectionMatrix {
  struct Row {
    Symbol node;
    std::vector<bool> rejectedBy;  // one for each of `plugins`
  };

  std::vector<Symbol> plugins;  // those that reject any node, in pipeline order
  std::vector<Row> rows;        // by name; none if the pod's cycle never gets to Filter
};

RejectionMatrix checkAllNodes(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod);

}  // namespace ksched::analysis
