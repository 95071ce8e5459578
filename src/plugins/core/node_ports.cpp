#include "plugins/core/node_ports.h"

#include "plugins/core/missing_state.h"

namespace ksched::plugins {

bool portsConflict(const std::vector<api::HostPort>& wanted, const std::vector<api::HostPort>& taken) {
  for (const api::HostPort& held : taken) {
    for (const api::HostPort& port : wanted) {
      if (port.conflictsWith(held)) return true;
    }
  }
  return false;
}

Verdict PortFilter::check(NodeId /*node*/, const Load& load) const {
  return {portsConflict(wanted_, load.ports) ? Code::Unschedulable : Code::Success};
}

std::vector<std::string> PortFilter::reasons(Verdict /*verdict*/) const {
  return {"node(s) didn't have free ports for the requested pod ports"};
}

Prepared NodePorts::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  if (cycle.cluster.footprint(cycle.podId).ports.empty()) return {};
  return std::make_unique<PortFilter>(cycle);
}

Prepared NodePorts::filterWithoutPreFilter(const Cycle& /*cycle*/, Effects& /*effects*/) const {
  return failingFilter(missingState("reading", "PreFilter", *this));
}

}  // namespace ksched::plugins
