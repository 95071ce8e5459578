#pragma once

#include <string>
#include <vector>

#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "evidence/proposal.h"
#include "framework/plugin.h"

namespace ksched::plugins {

class SchedulingGates final : public Plugin {
 public:
  Status preEnqueue(const Context& context, PodId pod, Effects& effects) const override;
  void explainRefusal(const Context& context, PodId pod, Evidence& out) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;
};

// Nothing, if a known controller has set one of the gates: it would lose track of the pod, and Kueue deletes it.
void proposeLiftingGates(const Cluster& cluster, const std::vector<PodId>& pods, std::string summary, Proposals& out);

}  // namespace ksched::plugins
