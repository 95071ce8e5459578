#include "plugins/taints/node_unschedulable.h"

#include "framework/hints.h"

namespace ksched::plugins {

Prepared NodeUnschedulable::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  if (cycle.cluster.cordonedNodes().empty()) return {};
  if (api::toleratesCordon(*cycle.pod.spec.tolerations, cycle.release)) return {};
  return std::make_unique<CordonFilter>(cycle);
}

namespace {

bool isUncordoned(const Offer& offer) { return !offer.object<api::Node>().spec.unschedulable; }

bool becameUncordoned(const Offer& offer) {
  const auto* before = offer.before<api::Node>();
  return isUncordoned(offer) && (before == nullptr || before->spec.unschedulable);
}

bool nowToleratesCordon(const Offer& offer) {
  return offer.isAboutSelf() && api::toleratesCordon(*offer.pod.spec.tolerations, offer.release);
}

}  // namespace

void NodeUnschedulable::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  using release::Behaviour;
  const Hint hint = release.has(Behaviour::CordonAndNodeAffinityHintsSeeOldNode)
                        ? Hint{"the node is not cordoned, and is new or was cordoned", becameUncordoned}
                        : Hint{"the node is not cordoned", isUncordoned};
  const Actions actions = release.has(Behaviour::CordonRegistersEveryUpdate) ? newNodesAnd(action::kTaint, release)
                                                                             : action::kAdd | action::kTaint;
  out.push_back({&api::Node::kKind, actions, hintWhere(Behaviour::CordonAndNodeAffinityHaveHints, release, hint)});
  if (registersNarrowly(release)) {
    out.push_back(
        {&api::Pod::kKind, action::kToleration, {"the pod itself now tolerates a cordon", nowToleratesCordon}});
  }
}

}  // namespace ksched::plugins
