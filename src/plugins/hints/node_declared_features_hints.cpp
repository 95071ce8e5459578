#include "plugins/core/node_declared_features.h"
#include "plugins/hints/common.h"

namespace ksched::plugins {
namespace {

bool declaresOtherFeatures(const Offer& offer) {
  const auto* before = offer.before<api::Node>();
  return before == nullptr || before->status.declaredFeatures != offer.object<api::Node>().status.declaredFeatures;
}

bool needsOtherFeatures(const Offer& offer) {
  return offer.isAboutSelf() &&
         neededFeatures(*offer.before<api::Pod>(), offer.release) != neededFeatures(offer.pod, offer.release);
}

}  // namespace

void NodeDeclaredFeatures::registerEvents(const release::Release& /*release*/, std::vector<Registration>& out) const {
  out.push_back({&api::Node::kKind,
                 action::kAdd | action::kDeclaredFeatures,
                 {"the node is new, or declares other features", declaresOtherFeatures}});
  out.push_back({&api::Pod::kKind, action::kUpdate, {"the pod itself needs other features", needsOtherFeatures}});
}

}  // namespace ksched::plugins
