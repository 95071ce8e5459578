#include "plugins/gates/scheduling_gates.h"

#include "framework/cycle.h"
#include "framework/hints.h"

namespace ksched::plugins {

Status SchedulingGates::preEnqueue(const Context& context, PodId pod, Effects& /*effects*/) const {
  std::vector<Symbol> names;
  for (const api::SchedulingGate& gate : context.cluster.pod(pod).spec.schedulingGates) names.push_back(gate.name);
  if (names.empty()) return {};
  return {Code::UnschedulableAndUnresolvable, concat("waiting for scheduling gates: [", join(names, " "), ']')};
}

void SchedulingGates::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  const auto isUngated = [](const Offer& offer) {
    return offer.isAboutSelf() && offer.pod.spec.schedulingGates.empty();
  };
  registerOwnUpdate(action::kGatesGone, {"the pod itself has no gate left", isUngated}, release, out);
}

}  // namespace ksched::plugins
