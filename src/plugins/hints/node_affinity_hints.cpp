#include "plugins/core/node_affinity.h"
#include "plugins/hints/common.h"

namespace ksched::plugins {

void NodeAffinity::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  using release::Behaviour;
  const bool seesOldNode = release.has(Behaviour::CordonAndNodeAffinityHintsSeeOldNode);
  const auto nowMatches = [this, seesOldNode](const Offer& offer) {
    const auto& node = offer.object<api::Node>();
    const Symbol name = node.metadata.name;
    if (added_.required && !added_.required->matches(name, node.labels())) return false;
    if (!api::allowsNode(offer.pod.spec, name, node.labels())) return false;
    const auto* before = offer.before<api::Node>();
    return !seesOldNode || before == nullptr || !api::allowsNode(offer.pod.spec, name, before->labels());
  };
  const Hint hint{
      seesOldNode ? "the node matches the pod, and is new or did not match before" : "the node matches the pod",
      nowMatches};
  out.push_back({&api::Node::kKind, newNodesAnd(action::kLabel, release),
                 hintWhere(Behaviour::CordonAndNodeAffinityHaveHints, release, hint)});
}

}  // namespace ksched::plugins
