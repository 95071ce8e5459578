#pragma once

#include <vector>

#include "api/plugin_args.h"
#include "cluster/gangs.h"
#include "framework/plugin.h"

namespace ksched::plugins {

// The Coscheduling plugin of kubernetes-sigs/scheduler-plugins.
class Coscheduling final : public Plugin {
 public:
  explicit Coscheduling(const api::CoschedulingArgs& args);

  bool goesFirst(const Cluster& cluster, const QueuedPod& a, const QueuedPod& b) const override;
  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  PostFilterResult postFilter(Cycle& cycle, const Failure& failure, Effects& effects) const override;
  PermitResult permit(const Cycle& cycle, NodeId node, Effects& effects) const override;
  void unreserve(const Context& context, PodId pod, Effects& effects) const override;
  void explainRefusal(const Context& context, PodId pod, Evidence& out) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;

 private:
  void failGang(const Gang& gang, Time now, const char* reason, Effects& effects) const;

  Duration permitWait_;
  Duration backoff_;
  double toleratedShortfall_;  // the part of minMember that may still lack a node without a failure rejecting all
};

}  // namespace ksched::plugins
