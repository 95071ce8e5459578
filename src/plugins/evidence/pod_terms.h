#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cluster/pod_tallies.h"
#include "framework/cycle.h"
#include "framework/evidence.h"

// What the causes of pod affinity and anti-affinity share.
namespace ksched::plugins {

// One required term of the cycle's pod, and the ways to loosen it.
struct OwnTerm {
  const Cycle& cycle;
  bool anti;
  std::size_t index;

  const api::PodAffinityTerm& term() const;
  std::string selectorText() const;

  Proposal softened() const;
  Proposal byNode() const;
  Proposal lookingIn(Symbol ns) const;
  void proposeOwnRevisionOnly(Proposals& out) const;
};

// In no defined order: a term may select every pod, and only a few are ever named.
std::vector<PodId> podsOnNodes(const Cluster& cluster, const PodQuery& query);
std::vector<PodId> firstByKey(const Cluster& cluster, const std::vector<PodId>& pods, std::size_t limit);
// "shop/web-0, shop/web-1 and 3 more".
std::string podNames(const Cluster& cluster, const std::vector<PodId>& pods, std::size_t limit);
// "on the node", "in the zone".
std::string inDomain(Symbol topologyKey);

// Adds the obstacle that other pods' anti-affinity with this key is to the cycle's pod.
void reportRepelled(const Cycle& cycle, Symbol topologyKey, Evidence& out);

}  // namespace ksched::plugins
