#include <algorithm>

#include "api/pod_term.h"
#include "framework/hints.h"
#include "plugins/pod_affinity/inter_pod_affinity.h"

namespace ksched::plugins {
namespace {

using AffinityTerms = std::vector<api::PodAffinityTerm>;

const AffinityTerms& wantedBy(const api::Pod& pod) { return pod.spec.affinity->podAffinity.required; }
const AffinityTerms& avoidedBy(const api::Pod& pod) { return pod.spec.affinity->podAntiAffinity.required; }

// The hint does not look up the labels of namespaces.
std::size_t countSelecting(const AffinityTerms& terms, const api::Pod& owner, const api::Pod* other) {
  if (other == nullptr) return 0;
  return static_cast<std::size_t>(std::count_if(terms.begin(), terms.end(), [&](const api::PodAffinityTerm& term) {
    return api::selects(term, owner.metadata.ns, *other, {});
  }));
}

bool hintWants(const api::Pod& pod, const api::Pod* other) {
  return !wantedBy(pod).empty() && countSelecting(wantedBy(pod), pod, other) == wantedBy(pod).size();
}

bool hintAvoids(const api::Pod& pod, const api::Pod* other, const release::Release& release) {
  const std::size_t selecting = countSelecting(avoidedBy(pod), pod, other);
  return selecting > 0 &&
         (selecting == avoidedBy(pod).size() || release.has(release::Behaviour::PodAffinityHintTestsAnyTerm));
}

bool podMayHelpAffinity(const Offer& offer) {
  const auto* before = offer.before<api::Pod>();
  const auto* after = offer.after<api::Pod>();
  const bool bothPods = offer.release.has(release::Behaviour::PodAffinityHintSeesBothPods);
  if (bothPods && offer.isAboutSelf()) return true;
  if (!changedPodIsPlaced(offer)) return false;
  if (hintWants(offer.pod, after) && !hintWants(offer.pod, before)) return true;
  if (hintAvoids(offer.pod, before, offer.release) && !hintAvoids(offer.pod, after, offer.release)) return true;
  return bothPods && after == nullptr && hintAvoids(*before, &offer.pod, offer.release);
}

std::string_view podAffinityRule(const release::Release& release) {
  if (release.has(release::Behaviour::PodAffinityHintTestsAnyTerm)) {
    return "a bound pod begins to match all its affinity terms, a pod that it avoids or that avoids it goes, or its "
           "own labels change";
  }
  if (release.has(release::Behaviour::PodAffinityHintSeesBothPods)) {
    return "a bound pod begins to match all its affinity terms or ceases to match all its anti-affinity terms, a pod "
           "whose every anti-affinity term selects it goes, or its own labels change";
  }
  return "a bound pod begins to match all the pod's own affinity terms, or ceases to match all its own anti-affinity "
         "terms";
}

bool nodeHasATermsKey(const Offer& offer) {
  const auto hasKey = [&](const api::PodAffinityTerm& term) {
    return offer.object<api::Node>().labels().contains(term.topologyKey);
  };
  return std::any_of(wantedBy(offer.pod).begin(), wantedBy(offer.pod).end(), hasKey) ||
         std::any_of(avoidedBy(offer.pod).begin(), avoidedBy(offer.pod).end(), hasKey);
}

// Whether the label of a term's key is on `node`, and is not the same on `other`.
bool hasKeyUnlike(const AffinityTerms& terms, const api::Node& node, const api::Node* other) {
  return std::any_of(terms.begin(), terms.end(), [&](const api::PodAffinityTerm& term) {
    const Symbol* value = node.labels().find(term.topologyKey);
    const Symbol* otherValue = other == nullptr ? nullptr : other->labels().find(term.topologyKey);
    return value != nullptr && (otherValue == nullptr || *otherValue != *value);
  });
}

bool nodeEnteredAUsefulDomain(const Offer& offer) {
  const auto* before = offer.before<api::Node>();
  const auto& after = offer.object<api::Node>();
  if (hasKeyUnlike(wantedBy(offer.pod), after, before)) return true;
  return before == nullptr ? !avoidedBy(offer.pod).empty() : hasKeyUnlike(avoidedBy(offer.pod), *before, &after);
}

}  // namespace

void InterPodAffinity::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  using release::Behaviour;
  out.push_back(
      {&api::Pod::kKind, podsAndTheirLabels(release),
       hintWhere(Behaviour::RemainingFiltersHaveHints, release, {podAffinityRule(release), podMayHelpAffinity})});
  Hint onNodes{"the node has the topology key of one of the pod's own terms", nodeHasATermsKey};
  if (release.has(Behaviour::PodAffinityHintSeesOldNode)) {
    onNodes = {
        "the node enters a domain of one of the pod's own affinity terms, or is new or leaves a domain of one "
        "of its anti-affinity terms",
        nodeEnteredAUsefulDomain};
  }
  out.push_back({&api::Node::kKind, newNodesAndLabels(release),
                 hintWhere(Behaviour::RemainingFiltersHaveHints, release, onNodes)});
}

}  // namespace ksched::plugins
