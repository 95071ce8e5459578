#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "actors/cluster_autoscaler/templates.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "framework/cycle.h"
#include "scheduler/config/configured.h"

namespace ksched::cluster_autoscaler {

// The default profile's filters over the cluster. It changes the cluster, so use it in a Transaction.
class Simulator {
 public:
  explicit Simulator(Cluster& cluster);

  struct Refusal {
    Symbol plugin;
    std::vector<std::string> reasons;

    bool holdsWhateverRunsElsewhere() const {
      return plugin == "TaintToleration" || plugin == "NodeAffinity" || plugin == "NodeResourcesFit";
    }
  };

  NodeId add(const Template& made);
  // Of the first plugin that rejects the pod; unset if none does.
  std::optional<Refusal> check(PodId pod, NodeId node) const;
  // Puts the pod on the first of the uncordoned nodes that passes, if any does.
  NodeId placeOnAny(PodId pod, const std::vector<NodeId>& nodes);
  void place(PodId pod, NodeId node);

  Context context() const { return {cluster_, scheduler_.profiles[0], scheduler::kClockStart}; }

 private:
  Cluster& cluster_;
  scheduler::Scheduler scheduler_;
  std::int64_t lastNode_ = 0;
};

// Pods that one check stands for.
using PodSet = std::vector<PodId>;

struct Estimate {
  std::int64_t nodes = 0;
  std::vector<PodId> pods;
};

// Packs the sets onto at most `mostNodes` new nodes, after estimator/binpacking_estimator.go. The cluster is left as it
// was.
Estimate estimate(Cluster& cluster, Simulator& simulator, const Template& made, std::vector<const PodSet*> sets,
                  std::int64_t mostNodes);

}  // namespace ksched::cluster_autoscaler
