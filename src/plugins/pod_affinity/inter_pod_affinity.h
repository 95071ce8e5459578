#pragma once

#include "api/plugin_args.h"
#include "cluster/pod_tallies.h"
#include "cluster/topology.h"
#include "framework/cycle.h"

namespace ksched::plugins {

class InterPodAffinity final : public Plugin {
 public:
  explicit InterPodAffinity(const api::InterPodAffinityArgs& args) : args_(args) {}

  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  Prepared filterWithoutPreFilter(const Cycle& cycle, Effects& effects) const override;
  Scored score(const Cycle& cycle, std::span<const NodeId> nodes, std::span<std::int64_t> scores) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;

 private:
  api::InterPodAffinityArgs args_;
};

// Counts for several topology keys, each made when first asked for.
class CountsByKey {
 public:
  explicit CountsByKey(const Cluster& cluster) : cluster_(cluster) {}

  DomainCounts& operator[](Symbol topologyKey);
  auto begin() const { return counts_.begin(); }
  auto end() const { return counts_.end(); }

 private:
  const Cluster& cluster_;
  std::vector<DomainCounts> counts_;
};

class PodAffinityFilter final : public FilterOf<PodAffinityFilter> {
 public:
  enum Detail : std::uint8_t { kAffinity, kAntiAffinity, kExistingAntiAffinity };

  explicit PodAffinityFilter(const Cycle& cycle);

  bool hasNothingToCheck() const { return near_.empty() && avoided_.empty() && !repelled_; }

  Verdict check(NodeId node, const Occupancy& /*occupancy*/) const override {
    for (const DomainCounts& near : near_) {
      if (!meetsTerm(near, node)) return {Code::UnschedulableAndUnresolvable, kAffinity};
    }
    for (const Avoided& avoided : avoided_) {
      if (avoided.counts.around(node) > 0) return {Code::Unschedulable, kAntiAffinity};
    }
    for (const DomainCounts& counts : repelling_) {
      if (counts.around(node) > 0) return {Code::Unschedulable, kExistingAntiAffinity};
    }
    return {};
  }
  std::vector<std::string> reasons(Verdict verdict) const override;
  void explain(NodeId node, const Occupancy& occupancy, Evidence& out) const override;
  void adjust(PodId pod, NodeId node, int delta) override;

 private:
  struct Avoided {
    PodQuery pods;
    DomainCounts counts;
  };

  bool meetsTerm(const DomainCounts& near, NodeId node) const {
    const DomainId domain = near.topology().domainOf(node);
    // The first pod of a group that wants to be together may go to any domain.
    return domain && (near.in(domain) > 0 || (wantedAnywhere_ == 0 && wantsItself_));
  }
  void countWanted(NodeId node, std::int32_t pods);

  const Cycle& cycle_;
  PodQuery wanted_;                 // a pod counts only if all the required affinity terms select it
  std::vector<DomainCounts> near_;  // for each of those terms
  std::int64_t wantedAnywhere_ = 0;
  bool wantsItself_ = false;
  std::vector<Avoided> avoided_;  // for each required anti-affinity term
  CountsByKey repelling_;         // bound pods' anti-affinity terms that select this pod
  bool repelled_ = false;
};

// Whether an anti-affinity term of `other` selects the cycle's pod.
bool repels(const Cycle& cycle, const api::Pod& other, const api::PodAffinityTerm& term);

}  // namespace ksched::plugins
