#include "plugins/core/scheduling_gates.h"

#include "framework/cycle.h"

namespace ksched::plugins {

Status SchedulingGates::preEnqueue(const Context& context, PodId pod, Effects& /*effects*/) const {
  std::vector<Symbol> names;
  for (const api::SchedulingGate& gate : context.cluster.pod(pod).spec.schedulingGates) names.push_back(gate.name);
  if (names.empty()) return {};
  return {Code::UnschedulableAndUnresolvable, concat("waiting for scheduling gates: [", join(names, " "), ']')};
}

}  // namespace ksched::plugins
