#include "plugins/features/node_declared_features.h"

#include <algorithm>

#include "base/lists.h"
#include "framework/hints.h"
#include "framework/plugin.h"
#include "release/behaviour.h"

namespace ksched::plugins {

std::vector<Symbol> neededFeatures(const api::Pod& pod, const release::Release& release) {
  bool restartsAll = false, bindOptions = false;
  for (const auto* containers : {&pod.spec.containers, &pod.spec.initContainers}) {
    for (const api::Container& container : *containers) {
      for (const api::RestartRule& rule : container.restartPolicyRules)
        restartsAll |= rule.action == "RestartAllContainers";
      for (const api::VolumeMount& mount : container.volumeMounts) bindOptions |= !mount.bindMountOptions.empty();
    }
  }
  std::vector<Symbol> needed;
  if (restartsAll) needed.emplace_back("RestartAllContainersOnContainerExits");
  if (pod.spec.hostNetwork && !pod.spec.hostUsers.value_or(true))
    needed.emplace_back("UserNamespacesHostNetworkSupport");
  if (bindOptions && release.has(release::Behaviour::BindMountOptionsNeedFeature)) {
    needed.emplace_back("VolumeBindMountOptions");
  }
  return needed;
}

bool declares(const api::Node& node, Symbol feature) { return contains(node.status.declaredFeatures, feature); }

Verdict DeclaredFeatureFilter::check(NodeId node, const Occupancy& /*occupancy*/) const {
  const bool hasAll = std::all_of(needed_.begin(), needed_.end(),
                                  [&](Symbol feature) { return declares(cycle_.cluster.node(node), feature); });
  return {hasAll ? Code::Success : Code::UnschedulableAndUnresolvable};
}

std::vector<std::string> DeclaredFeatureFilter::reasons(Verdict /*verdict*/) const {
  return {"node(s) didn't match Pod's required features"};
}

Prepared NodeDeclaredFeatures::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  std::vector<Symbol> needed = neededFeatures(cycle.pod, cycle.release);
  if (needed.empty()) return {};
  return std::make_unique<DeclaredFeatureFilter>(cycle, std::move(needed));
}

Prepared NodeDeclaredFeatures::filterWithoutPreFilter(const Cycle& /*cycle*/, Effects& /*effects*/) const {
  return failingFilter(missingState("error reading", "PreFilter", *this));
}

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
