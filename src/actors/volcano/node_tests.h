#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "actors/volcano/config.h"
#include "actors/volcano/session.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "framework/cycle.h"
#include "framework/plugin.h"
#include "release/release.h"
#include "scheduler/config/configured.h"

// The plugins predicates, nodeorder and binpack, over kube-scheduler's own filters and scores.
namespace ksched::volcano {

// kube-scheduler's plugins as Volcano sets them up.
struct Plugins {
  Plugins(const Cluster& cluster, const Config& config, std::uint64_t seed);

  release::Release release;
  scheduler::Scheduler scheduler;  // its second profile packs nodes
  std::vector<const Plugin*> filters;
  std::vector<std::pair<const Plugin*, double>> scores;
  std::size_t nextNode = 0;  // where the search of a large cluster goes on
};

// A node's answer to one pod.
struct NodeVerdict {
  Symbol lacks;  // if it has no room, which is then its only reason
  std::vector<std::string> reasons;
  bool isUnresolvable = false;

  bool passes() const { return lacks.empty() && reasons.empty(); }
};

// One pod against the cluster as it is now.
class NodeTest {
 public:
  NodeTest(const Session& session, Plugins& plugins, const Member& member);

  // What every node says, if the pod fails before any is tested.
  const std::string& earlyFailure() const { return earlyFailure_; }
  NodeVerdict predicates(NodeId node) const;
  NodeVerdict test(NodeId node) const;

  // From the best score to the worst, or only the best.
  std::vector<NodeId> ranked(const std::vector<NodeId>& nodes) const;
  NodeId best(const std::vector<NodeId>& nodes) const;

  // The nodes that `passes`. Of more than 100 it stops at as many as Volcano looks for.
  template <class Passes>
  std::vector<NodeId> search(Passes passes) const {
    const std::vector<NodeId>& order = session_.cluster.nodeOrder();
    std::vector<NodeId> found;
    const std::size_t wanted = nodesToFind(order.size());
    for (std::size_t tried = 0; tried < order.size() && found.size() < wanted; ++tried) {
      if (const NodeId node = order[plugins_.nextNode++ % order.size()]; passes(node)) found.push_back(node);
    }
    return found;
  }

  static std::size_t nodesToFind(std::size_t nodes);

 private:
  std::vector<double> scoresOf(const std::vector<NodeId>& nodes) const;
  void addPacking(const std::vector<NodeId>& nodes, std::vector<double>& totals) const;

  const Session& session_;
  Plugins& plugins_;
  const Member& member_;
  Cycle cycle_;
  bool testsPredicates_;
  std::string earlyFailure_;
};

}  // namespace ksched::volcano
