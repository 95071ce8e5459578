#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "actors/karpenter/demand.h"
#include "actors/karpenter/inventory.h"
#include "actors/karpenter/requirements.h"
#include "api/pod.h"
#include "api/pod_term.h"
#include "api/taint.h"
#include "base/symbol.h"
#include "cluster/anchors.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/pod_tallies.h"

// Spreads and pod affinities over nodes whose labels are not yet all known, after scheduling/topology.go.
namespace ksched::karpenter {

class Spreading {
 public:
  struct Rule;
  using Rules = std::vector<Rule*>;

  // `queued` pods count only once they are placed.
  Spreading(const Cluster& cluster, const Inventory& inventory, const std::vector<PodId>& queued);
  ~Spreading();

  // The pod's own rules, and the anti-affinities of others that select it. From now on they count the pods that are
  // placed.
  Rules rulesFor(const api::Pod& pod);

  // Narrows the node to the domains that the rules allow. Returns the rule that allows none, or null.
  const Rule* narrow(const Rules& rules, const Demand& demand, Requirements& node) const;
  static std::string errorOf(const Rule& rule, const Demand& demand, const Requirements& node);
  // "its spread by zone".
  static std::string nameOfRule(const Rule& rule);
  // The domain that a node would need: the one with the most of its pods for an affinity, else the fewest.
  static Requirements neededBy(const Rule& rule);

  void record(const api::Pod& pod, const std::vector<api::Taint>& taints, const Requirements& node);

 private:
  Rule& ruleLike(Rule wanted, const api::Pod& owner);
  Rules repulsionsOf(const api::Pod& pod);
  Rules selecting(const api::Pod& pod) const;
  void findDomains(Rule& rule, const api::Pod& owner) const;
  void countPods(Rule& rule) const;
  bool selects(const Rule& rule, const api::Pod& pod) const;

  const Cluster& cluster_;
  const Inventory& inventory_;
  std::unordered_set<PodId> queued_;
  std::vector<std::unique_ptr<Rule>> rules_;
  std::unordered_multimap<std::uint64_t, Rule*> rulesByHash_;
  AnchorMap rulesByAnchor_;
};

}  // namespace ksched::karpenter
