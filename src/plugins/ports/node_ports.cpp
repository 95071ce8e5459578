#include "plugins/ports/node_ports.h"

#include "framework/hints.h"
#include "framework/plugin.h"

namespace ksched::plugins {

bool portsConflict(const std::vector<api::HostPort>& wanted, const std::vector<api::HostPort>& taken) {
  for (const api::HostPort& held : taken) {
    for (const api::HostPort& port : wanted) {
      if (port.conflictsWith(held)) return true;
    }
  }
  return false;
}

Verdict PortFilter::check(NodeId /*node*/, const Occupancy& occupancy) const {
  return {portsConflict(wanted_, occupancy.ports) ? Code::Unschedulable : Code::Success};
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

namespace {

bool freedAWantedPort(const Offer& offer) {
  return portsConflict(offer.cluster.footprint(offer.podId).ports,
                       api::hostPorts(offer.object<api::Pod>(), offer.release));
}

}  // namespace

void NodePorts::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  out.push_back(
      {&api::Pod::kKind, action::kDelete, {"the deleted pod held a host port that the pod wants", freedAWantedPort}});
  out.push_back({&api::Node::kKind, newNodesAnd(0, release)});
}

}  // namespace ksched::plugins
