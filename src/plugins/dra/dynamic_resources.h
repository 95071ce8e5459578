#pragma once

#include "framework/plugin.h"

namespace ksched::plugins {

// Dynamic Resource Allocation: finds devices for the pod's ResourceClaims.
class DynamicResources final : public Plugin {
 public:
  Status preEnqueue(const Context& context, PodId pod, Effects& effects) const override;
  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  Prepared filterWithoutPreFilter(const Cycle& cycle, Effects& effects) const override;
  void explainRefusal(const Context& context, PodId pod, Evidence& out) const override;
  PostFilterResult postFilter(Cycle& cycle, const Failure& failure, Effects& effects) const override;
  Scored score(const Cycle& cycle, std::span<const NodeId> nodes, std::span<std::int64_t> scores) const override;
  Status reserve(const Cycle& cycle, NodeId node, Edits& edits) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;

 private:
  bool lacksState(const Cycle& cycle) const;
};

}  // namespace ksched::plugins
