#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "api/plugin_args.h"
#include "cluster/gangs.h"
#include "framework/plugin.h"

namespace ksched::plugins {

// Koordinator's Coscheduling plugin. One member of each group of gangs goes through the queue; its turn begins a round,
// in which the other members are tried one after another.
class Koordinator final : public Plugin {
 public:
  explicit Koordinator(const api::CoschedulingArgs& args);

  Status preEnqueue(const Context& context, PodId pod, Effects& effects) const override;
  PodId nextPod(const Context& context, Effects& effects) const override;
  Status beforePreFilter(const Cycle& cycle, Effects& effects) const override;
  void afterPostFilter(const Cycle& cycle, const Failure& failure, Effects& effects) const override;
  PermitResult permit(const Cycle& cycle, NodeId node, Effects& effects) const override;
  void explainRefusal(const Context& context, PodId pod, Evidence& out) const override;
  void unreserve(const Context& context, PodId pod, Effects& effects) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;

  api::MatchPolicy matchPolicy(const api::GangSettings& settings) const {
    return settings.matchPolicy.value_or(defaultMatchPolicy_);
  }
  Duration waitingTime(const api::GangSettings& settings) const {
    return settings.waitingTime.value_or(defaultTimeout_);
  }
  // Whether the gang's pods are scheduled as plain ones, because a member of its group is bound.
  bool satisfied(const Cluster& cluster, const Gang& gang) const;
  // How many members must have a node, bound ones included, for Permit to pass the gang. Unset if it has no settings.
  std::optional<std::int64_t> quorum(const Cluster& cluster, const Gang& gang) const;

 private:
  // Null for a plain pod and for a member of a satisfied gang.
  const Gang* enforcedGang(const Cluster& cluster, const api::Pod& pod) const;

  Duration defaultTimeout_;
  api::MatchPolicy defaultMatchPolicy_;
};

}  // namespace ksched::plugins
