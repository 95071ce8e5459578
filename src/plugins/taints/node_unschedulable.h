#pragma once

#include "framework/cycle.h"

namespace ksched::plugins {

class NodeUnschedulable final : public Plugin {
 public:
  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;
};

class CordonFilter final : public FilterOf<CordonFilter> {
 public:
  explicit CordonFilter(const Cycle& cycle) : cycle_(cycle) {}

  Verdict check(NodeId node, const Occupancy& /*occupancy*/) const override {
    return {cycle_.cluster.cordonedNodes().contains(node) ? Code::UnschedulableAndUnresolvable : Code::Success};
  }
  std::vector<std::string> reasons(Verdict /*verdict*/) const override { return {"node(s) were unschedulable"}; }
  void explain(NodeId node, const Occupancy& occupancy, Evidence& out) const override;

 private:
  const Cycle& cycle_;
};

}  // namespace ksched::plugins
