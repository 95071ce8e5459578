#pragma once

#include <utility>

#include "cluster/topology.h"
#include "framework/cycle.h"
#include "plugins/spread/spread_constraint.h"

namespace ksched::plugins {

class PodTopologySpread final : public Plugin {
 public:
  explicit PodTopologySpread(api::PodTopologySpreadArgs args) : args_(std::move(args)) {}

  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  Prepared filterWithoutPreFilter(const Cycle& cycle, Effects& effects) const override;
  Scored score(const Cycle& cycle, std::span<const NodeId> nodes, std::span<std::int64_t> scores) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;

 private:
  api::PodTopologySpreadArgs args_;
};

// One DoNotSchedule constraint with its counts.
class Spread {
 public:
  Spread(const Cycle& cycle, SpreadConstraint constraint, const NodeSet& nodesWithKeys);

  const SpreadConstraint& constraint() const { return constraint_; }
  const DomainCounts& counts() const { return counts_; }
  // The nodes that make up the domains.
  const NodeSet& included() const { return included_; }
  std::size_t domains() const { return domains_; }
  // The count that skew is measured from.
  std::int64_t minimum() const { return minimum_; }
  // What the skew would be with the pod in that domain.
  std::int64_t skewWithPod(DomainId domain) const { return counts_.in(domain) + selfMatch_ - minimum_; }
  bool admits(DomainId domain) const { return skewWithPod(domain) <= constraint_.maxSkew; }
  // With fewer domains than minDomains, the minimum is 0.
  bool lacksDomains() const { return std::cmp_less(domains_, constraint_.minDomains); }

  void adjust(NodeId node, int delta);

 private:
  SpreadConstraint constraint_;
  NodeSet included_;
  DomainCounts counts_;
  std::size_t domains_;
  std::int64_t selfMatch_;
  // The two lowest counts before any adjustment. A Trial changes one domain, so they suffice.
  std::int64_t lowest_ = INT32_MAX;
  std::int64_t secondLowest_ = INT32_MAX;
  std::int64_t adjustment_ = 0;
  std::int64_t minimum_ = 0;
};

class SpreadFilter final : public FilterOf<SpreadFilter> {
 public:
  SpreadFilter(const Cycle& cycle, std::vector<SpreadConstraint> constraints);

  Verdict check(NodeId node, const Occupancy& /*occupancy*/) const override {
    for (const Spread& spread : spreads_) {
      const DomainId domain = spread.counts().topology().domainOf(node);
      if (!domain) return {Code::UnschedulableAndUnresolvable};
      if (!spread.admits(domain)) return {Code::Unschedulable};
    }
    return {};
  }
  std::vector<std::string> reasons(Verdict verdict) const override;
  void explain(NodeId node, const Occupancy& occupancy, Evidence& out) const override;
  void adjust(PodId pod, NodeId node, int delta) override;

 private:
  const Cycle& cycle_;
  std::vector<Spread> spreads_;
};

}  // namespace ksched::plugins
