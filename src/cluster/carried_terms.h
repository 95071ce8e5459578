#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "cluster/anchors.h"
#include "cluster/cluster.h"
#include "cluster/node_counts.h"

namespace ksched {

// The distinct pod affinity terms of the pods on nodes, each with where its carriers are.
class CarriedTerms final : public Index {
 public:
  enum class Role : std::uint8_t { RequiredAffinity, RequiredAntiAffinity, Preferred };
  struct Term {
    Role role;
    std::int32_t weight;  // of a preferred term; negative for anti-affinity
    Symbol topologyKey;
    api::PodTerm pods;
    NodeCounts carriers;
  };

  explicit CarriedTerms(const Cluster& cluster);
  void update(const Delta& change) override;

  // The terms that some pod carries and that select this one.
  std::vector<const Term*> selecting(const api::Pod& pod) const;

 private:
  void carry(const api::Pod& pod, NodeId node, std::int32_t amount);
  std::uint32_t intern(Role role, std::int32_t weight, const api::PodAffinityTerm& term, Symbol ns);

  const Cluster& cluster_;
  std::vector<Term> terms_;
  std::unordered_multimap<std::uint64_t, std::uint32_t> termsByHash_;
  AnchorMap termsByAnchor_;

  // Replicas come in a row, so the last pod's terms are mostly the next one's.
  Shared<api::Affinity> lastAffinity_;
  Symbol lastNamespace_;
  std::vector<std::uint32_t> lastTerms_;
};

}  // namespace ksched
