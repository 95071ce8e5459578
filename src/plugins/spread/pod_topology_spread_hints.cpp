#include <algorithm>

#include "framework/hints.h"
#include "plugins/spread/pod_topology_spread.h"

namespace ksched::plugins {
namespace {

std::vector<SpreadConstraint> hardConstraints(const Offer& offer, const api::PodTopologySpreadArgs& args) {
  return spreadConstraints(offer.cluster, offer.pod, args, api::WhenUnsatisfiable::DoNotSchedule);
}

bool podChangesACount(const Offer& offer, const api::PodTopologySpreadArgs& args) {
  const bool self = offer.isAboutSelf() && offer.release.has(release::Behaviour::FitAndSpreadHintsSeeOldNode);
  if (!self && (offer.object<api::Pod>().metadata.ns != offer.pod.metadata.ns || !changedPodIsPlaced(offer))) {
    return false;
  }
  const auto* before = offer.before<api::Pod>();
  const auto* after = offer.after<api::Pod>();
  const bool newTolerations = self && before != nullptr && before->spec.tolerations != offer.pod.spec.tolerations;
  const std::vector<SpreadConstraint> constraints = hardConstraints(offer, args);
  return std::any_of(constraints.begin(), constraints.end(), [&](const SpreadConstraint& constraint) {
    const auto counts = [&](const api::Pod* pod) { return pod != nullptr && constraint.matches(pod->labels()); };
    return counts(before) != counts(after) || (newTolerations && constraint.honoursTaints);
  });
}

bool nodeChangesADomain(const Offer& offer, const api::PodTopologySpreadArgs& args) {
  const std::vector<SpreadConstraint> constraints = hardConstraints(offer, args);
  const auto hasKeys = [&](const api::Node& node) {
    return std::all_of(constraints.begin(), constraints.end(), [&](const SpreadConstraint& constraint) {
      return node.labels().contains(constraint.topologyKey);
    });
  };
  const auto* before = offer.before<api::Node>();
  const auto* after = offer.after<api::Node>();
  if (before == nullptr || after == nullptr || !offer.release.has(release::Behaviour::FitAndSpreadHintsSeeOldNode)) {
    return hasKeys(offer.object<api::Node>());
  }
  if (!hasKeys(*before) || !hasKeys(*after)) return hasKeys(*before) != hasKeys(*after);
  return before->spec.taints != after->spec.taints ||
         std::any_of(constraints.begin(), constraints.end(), [&](const SpreadConstraint& constraint) {
           return before->labels().get(constraint.topologyKey) != after->labels().get(constraint.topologyKey);
         });
}

}  // namespace

void PodTopologySpread::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  using release::Behaviour;
  Actions onPods = podsAndTheirLabels(release);
  if (registersNarrowly(release)) onPods |= action::kToleration;
  out.push_back({&api::Pod::kKind, onPods,
                 hintWhere(Behaviour::FitAndSpreadHaveHints, release,
                           {"a pod of its namespace begins or ceases to count for one of its constraints",
                            [this](const Offer& offer) { return podChangesACount(offer, args_); }})});

  Actions onNodes = action::kAdd | action::kDelete | action::kLabel;
  if (release.has(Behaviour::NodeAddImpliesTaint)) onNodes |= action::kTaint;
  const std::string_view rule =
      release.has(Behaviour::FitAndSpreadHintsSeeOldNode)
          ? "a node with every topology key comes or goes, or changes its domain or its taints"
          : "the node has every topology key";
  out.push_back({&api::Node::kKind, onNodes,
                 hintWhere(Behaviour::FitAndSpreadHaveHints, release,
                           {rule, [this](const Offer& offer) { return nodeChangesADomain(offer, args_); }})});
}

}  // namespace ksched::plugins
