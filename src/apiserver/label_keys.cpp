#include "apiserver/label_keys.h"

#include <optional>
#include <utility>

#include "base/lists.h"
#include "release/behaviour.h"

namespace ksched::apiserver {
namespace {

void mergeKeys(std::optional<api::LabelSelector>& selector, const std::vector<Symbol>& keys, api::SelectorOperator op,
               const api::Labels& labels) {
  if (!selector) return;
  for (const Symbol key : keys) {
    if (labels.contains(key)) selector->matchExpressions.push_back({key, op, {labels.get(key)}});
  }
}

// Any one value will do, for the pod's label may have changed since.
bool looksMerged(const api::Requirement& requirement, api::SelectorOperator op) {
  return requirement.op == op && requirement.values.size() == 1;
}

void dropMergedKeys(const api::LabelSelector& selector, std::vector<Symbol>& keys, api::SelectorOperator op) {
  for (const api::Requirement& one : selector.matchExpressions) {
    if (looksMerged(one, op)) std::erase(keys, one.key);
  }
}

// Calls change(term) on each pod affinity and anti-affinity term. They stay shared if none changes.
template <class Change>
void editTerms(api::PodSpec& spec, Change change) {
  api::Affinity edited = *spec.affinity;
  for (api::PodAffinity* terms : {&edited.podAffinity, &edited.podAntiAffinity}) {
    for (api::PodAffinityTerm& term : terms->required) change(term);
    for (api::WeightedPodAffinityTerm& term : terms->preferred) change(term.podAffinityTerm);
  }
  if (edited != *spec.affinity) spec.affinity = std::move(edited);
}

}  // namespace

void mergeLabelKeys(api::Pod& pod, const release::Release& release) {
  if (release.has(release::Behaviour::AdmissionMergesAffinityKeys)) {
    editTerms(pod.spec, [&](api::PodAffinityTerm& term) {
      mergeKeys(term.labelSelector, term.matchLabelKeys, api::SelectorOperator::In, pod.labels());
      mergeKeys(term.labelSelector, term.mismatchLabelKeys, api::SelectorOperator::NotIn, pod.labels());
    });
  }
  if (release.has(release::Behaviour::AdmissionMergesSpreadKeys)) {
    std::vector<api::TopologySpreadConstraint> merged = *pod.spec.topologySpreadConstraints;
    for (api::TopologySpreadConstraint& one : merged) {
      mergeKeys(one.labelSelector, one.matchLabelKeys, api::SelectorOperator::In, pod.labels());
    }
    if (merged != *pod.spec.topologySpreadConstraints) pod.spec.topologySpreadConstraints = std::move(merged);
  }
}

bool isMergedMatch(const api::Requirement& test, const std::vector<Symbol>& matchLabelKeys, const api::Labels& labels) {
  return contains(matchLabelKeys, test.key) && labels.contains(test.key) &&
         looksMerged(test, api::SelectorOperator::In);
}

void avoidSecondMerge(api::Pod& pod) {
  // The scheduler reads only a term's selector, so that stays. Of a spread constraint it reads the keys too.
  editTerms(pod.spec, [](api::PodAffinityTerm& term) {
    if (!term.labelSelector) return;
    dropMergedKeys(*term.labelSelector, term.matchLabelKeys, api::SelectorOperator::In);
    dropMergedKeys(*term.labelSelector, term.mismatchLabelKeys, api::SelectorOperator::NotIn);
  });
  if (pod.spec.topologySpreadConstraints.empty()) return;
  for (api::TopologySpreadConstraint& one : pod.spec.topologySpreadConstraints.edit()) {
    if (!one.labelSelector) continue;
    std::erase_if(one.labelSelector->matchExpressions,
                  [&](const api::Requirement& test) { return isMergedMatch(test, one.matchLabelKeys, pod.labels()); });
  }
}

}  // namespace ksched::apiserver
