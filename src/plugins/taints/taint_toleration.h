#pragma once

#include "cluster/taint_index.h"
#include "framework/cycle.h"

namespace ksched::plugins {

class TaintToleration final : public Plugin {
 public:
  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  Scored score(const Cycle& cycle, std::span<const NodeId> nodes, std::span<std::int64_t> scores) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;
};

// A verdict's detail is the node's group in the TaintIndex.
class TaintFilter final : public FilterOf<TaintFilter> {
 public:
  explicit TaintFilter(const Cycle& cycle);

  Verdict check(NodeId node, const Occupancy& /*occupancy*/) const override {
    const std::uint32_t group = index_.groupOf(node);
    return blocking_[group] != nullptr ? Verdict{Code::UnschedulableAndUnresolvable, group} : Verdict{};
  }
  std::vector<std::string> reasons(Verdict verdict) const override;
  void explain(NodeId node, const Occupancy& occupancy, Evidence& out) const override;

 private:
  const Cycle& cycle_;
  const TaintIndex& index_;
  std::vector<const api::Taint*> blocking_;  // each group's first taint that the pod does not tolerate
};

}  // namespace ksched::plugins
