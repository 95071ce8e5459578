#include "actors/cluster_autoscaler/simulator.h"

#include <algorithm>

#include "actors/scale_up/new_nodes.h"
#include "api/affinity.h"
#include "api/pod.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/warning.h"
#include "cluster/edit.h"
#include "cluster/resources.h"
#include "framework/filter.h"
#include "framework/plugin.h"
#include "framework/prefilter.h"
#include "framework/trial.h"
#include "outcome/status.h"
#include "scheduler/configure.h"
#include "scheduler/gangs/gang_plugins.h"

namespace ksched::cluster_autoscaler {

namespace {

scheduler::Scheduler defaultScheduler(const Cluster& cluster) {
  Warnings unheard;
  scheduler::Scheduler made = scheduler::configure(nullptr, cluster, cluster.release(), {}, unheard);
  scheduler::removeGangPlugins(made.profiles[0], cluster.release());
  return made;
}

bool isLeftOut(const PreFiltered& before, Symbol node) {
  return before.onlyNodes && !contains(*before.onlyNodes, node);
}

class Packer {
 public:
  Packer(Cluster& cluster, Simulator& simulator, const Template& made, std::int64_t mostNodes)
      : cluster_(cluster), simulator_(simulator), made_(made), mostNodes_(mostNodes) {}

  void pack(const PodSet& set) {
    auto pod = set.begin();
    while (pod != set.end() && note(*pod, simulator_.placeOnAny(*pod, added_))) ++pod;
    while (pod != set.end() && !exhausted_ && (placeWithoutAdding(*pod) || placeOnNewNode(*pod))) ++pod;
  }

  Estimate result() const { return {static_cast<std::int64_t>(used_.size()), placed_}; }

 private:
  bool note(PodId pod, NodeId node) {
    if (!node) return false;
    placed_.push_back(pod);
    used_.insert(node);
    return true;
  }

  bool placeWithoutAdding(PodId pod) {
    if (added_.empty()) return false;
    const std::optional<Simulator::Refusal> refusal = simulator_.check(pod, added_.back());
    if (!refusal) {
      simulator_.place(pod, added_.back());
      return note(pod, added_.back());
    }
    const bool spreadsByHost = std::ranges::count(*cluster_.pod(pod).spec.topologySpreadConstraints,
                                                  api::kHostnameLabel, &api::TopologySpreadConstraint::topologyKey) > 0;
    return refusal->plugin == "PodTopologySpread" && spreadsByHost &&
           note(pod, simulator_.placeOnAny(pod, std::vector(cluster_.nodeOrder())));
  }

  bool placeOnNewNode(PodId pod) {
    if (!added_.empty() && !used_.contains(added_.back())) return false;
    exhausted_ = std::ssize(added_) >= mostNodes_;
    if (exhausted_) return false;
    added_.push_back(simulator_.add(made_));
    if (simulator_.check(pod, added_.back())) return false;
    simulator_.place(pod, added_.back());
    return note(pod, added_.back());
  }

  Cluster& cluster_;
  Simulator& simulator_;
  const Template& made_;
  std::int64_t mostNodes_;
  std::vector<NodeId> added_;
  NodeSet used_;
  std::vector<PodId> placed_;
  bool exhausted_ = false;
};

}  // namespace

Simulator::Simulator(Cluster& cluster) : cluster_(cluster), scheduler_(defaultScheduler(cluster)) {}

NodeId Simulator::add(const Template& made) {
  const Symbol name = scale_up::unusedNodeName(cluster_, "upcoming-", lastNode_);
  cluster_.applyAll(made.named(name));
  return cluster_.nodeId(name);
}

std::optional<Simulator::Refusal> Simulator::check(PodId pod, NodeId node) const {
  Cycle cycle(context(), pod);
  Effects unused;
  const PreFiltered before = runPreFilter(cycle, unused);
  if (!before.status.ok()) return Refusal{before.status.plugin, *before.status.reasons};
  if (isLeftOut(before, cluster_.nodeName(node))) return Refusal();
  const std::optional<Rejection> rejection = Trial(cycle, node).check();
  if (!rejection) return std::nullopt;
  const Status status = statusOf(cycle, *rejection);
  return Refusal{status.plugin, *status.reasons};
}

NodeId Simulator::placeOnAny(PodId pod, const std::vector<NodeId>& nodes) {
  // Most nodes of a cluster that has to grow lack room, and then no cycle is needed.
  const Resources& wants = cluster_.footprint(pod).requests;
  std::vector<NodeId> roomy;
  std::ranges::copy_if(nodes, std::back_inserter(roomy), [&](NodeId node) {
    return (wants.cpu == 0 || wants.cpu <= cluster_.allocatable(node).cpu - cluster_.occupancy(node).requested.cpu) &&
           !cluster_.cordonedNodes().contains(node);
  });
  if (roomy.empty()) return {};
  NodeId found;
  {
    Cycle cycle(context(), pod);
    Effects unused;
    const PreFiltered before = runPreFilter(cycle, unused);
    if (!before.status.ok()) return {};
    const auto passes = [&](NodeId node) {
      return !isLeftOut(before, cluster_.nodeName(node)) && std::ranges::all_of(cycle.filters, [&](const auto& active) {
        return active.filter->check(node, cluster_.occupancy(node)).ok();
      });
    };
    if (const auto first = std::ranges::find_if(roomy, passes); first != roomy.end()) found = *first;
  }
  if (found) place(pod, found);
  return found;
}

void Simulator::place(PodId pod, NodeId node) {
  cluster_.apply(edited(cluster_.pod(pod), [&](api::Pod& copy) {
    copy.spec.nodeName = cluster_.nodeName(node);
    copy.status.nominatedNodeName = {};
  }));
}

Estimate estimate(Cluster& cluster, Simulator& simulator, const Template& made, std::vector<const PodSet*> sets,
                  std::int64_t mostNodes) {
  const Resources room(*made.node.status.allocatable);
  const auto share = [](std::int64_t part, std::int64_t whole) {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
  };
  std::ranges::stable_sort(sets, std::greater(), [&](const PodSet* set) {
    const Resources& wants = cluster.footprint(set->front()).requests;
    return share(wants.cpu, room.cpu) + share(wants.memory, room.memory);
  });
  const Transaction untouched(cluster);
  Packer packer(cluster, simulator, made, mostNodes);
  for (const PodSet* set : sets) packer.pack(*set);
  return packer.result();
}

}  // namespace ksched::cluster_autoscaler
