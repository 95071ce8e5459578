#include "plugins/core/taint_toleration.h"
#include "plugins/hints/common.h"

namespace ksched::plugins {
namespace {

bool nodeBecameTolerable(const Offer& offer) {
  const auto tolerable = [&](const api::Node* node) {
    return node != nullptr &&
           firstBlockingTaint(*node->spec.taints, *offer.pod.spec.tolerations, offer.release) == nullptr;
  };
  return tolerable(offer.after<api::Node>()) && !tolerable(offer.before<api::Node>());
}

bool gainedTolerations(const Offer& offer) {
  return offer.isAboutSelf() && offer.before<api::Pod>()->spec.tolerations.size() != offer.pod.spec.tolerations.size();
}

}  // namespace

void TaintToleration::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  using release::Behaviour;
  out.push_back(
      {&api::Node::kKind, newNodesAnd(action::kTaint, release),
       hintWhere(Behaviour::RemainingFiltersHaveHints, release,
                 {"the node's taints are tolerated, and it is new or had one that was not", nodeBecameTolerable})});
  registerOwnUpdate(action::kToleration, {"the pod itself gains a toleration", gainedTolerations}, release, out);
}

}  // namespace ksched::plugins
