#pragma once

#include "api/plugin_args.h"
#include "framework/cycle.h"

namespace ksched::plugins {

class NodeAffinity final : public Plugin {
 public:
  explicit NodeAffinity(const api::NodeAffinityArgs& args) : added_(args.addedAffinity) {}

  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  Prepared filterWithoutPreFilter(const Cycle& cycle, Effects& effects) const override;
  Scored score(const Cycle& cycle, std::span<const NodeId> nodes, std::span<std::int64_t> scores) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;

 private:
  api::NodeAffinity added_;
};

class NodeAffinityFilter final : public FilterOf<NodeAffinityFilter> {
 public:
  enum Detail : std::uint8_t { kByPod, kByProfile };

  NodeAffinityFilter(const Cycle& cycle, const api::NodeAffinity& added);

  Verdict check(NodeId node, const Occupancy& /*occupancy*/) const override {
    if (!allowedByProfile_.contains(node)) return {Code::UnschedulableAndUnresolvable, kByProfile};
    return allowedByPod_.contains(node) ? Verdict{} : Verdict{Code::UnschedulableAndUnresolvable, kByPod};
  }
  std::vector<std::string> reasons(Verdict verdict) const override;
  void explain(NodeId node, const Occupancy& occupancy, Evidence& out) const override;

 private:
  const Cycle& cycle_;
  const api::NodeAffinity& added_;
  NodeSet allowedByProfile_;
  NodeSet allowedByPod_;
};

}  // namespace ksched::plugins
