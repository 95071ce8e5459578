#include "plugins/core/node_name.h"
#include "plugins/hints/common.h"

namespace ksched::plugins {

void NodeName::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  out.push_back({&api::Node::kKind, newNodesAnd(0, release)});
}

}  // namespace ksched::plugins
