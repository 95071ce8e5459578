#include "plugins/core/node_ports.h"
#include "plugins/hints/common.h"

namespace ksched::plugins {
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
