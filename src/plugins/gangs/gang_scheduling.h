#pragma once

#include <vector>

#include "cluster/gangs.h"
#include "framework/plugin.h"

namespace ksched::plugins {

// Kubernetes' own plugin: a quorum at PreEnqueue and at Permit. From 1.36 the scheduler also tries the members of a
// group in one cycle (scheduler/group_cycle.h).
class GangScheduling final : public Plugin {
 public:
  Status preEnqueue(const Context& context, PodId pod, Effects& effects) const override;
  PermitResult permit(const Cycle& cycle, NodeId node, Effects& effects) const override;
  void explainRefusal(const Context& context, PodId pod, Evidence& out) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;
};

// How pods join a gang of this release.
api::Dialect nativeDialect(const release::Release& release);

// Whether the scheduling gates of one member keep all the others out of the queue.
bool gatesHoldWholeGang(const release::Release& release, const Gang& gang);

}  // namespace ksched::plugins
