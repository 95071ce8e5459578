#include "plugins/node_affinity/node_name.h"

#include "framework/hints.h"

namespace ksched::plugins {

void NodeName::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  out.push_back({&api::Node::kKind, newNodesAnd(0, release)});
}

}  // namespace ksched::plugins
