#pragma once

#include "api/plugin_args.h"
#include "framework/plugin.h"

namespace ksched::plugins {

class DefaultPreemption final : public Plugin {
 public:
  explicit DefaultPreemption(const api::DefaultPreemptionArgs& args) : args_(args) {}

  PostFilterResult postFilter(Cycle& cycle, const Failure& failure, Effects& effects) const override;

 private:
  api::DefaultPreemptionArgs args_;
};

// Whether victims of a lower priority are still on their way out of the node.
bool isBeingCleared(const Cluster& cluster, NodeId node, std::int32_t priority);

// Pods of lower priority lose their claim to the node, and look for another.
void clearLowerNominations(const Cluster& cluster, NodeId node, std::int32_t priority, Effects& effects);

}  // namespace ksched::plugins
