#include "plugins/pod_affinity/inter_pod_affinity.h"

#include "cluster/carried_terms.h"
#include "cluster/node_label_index.h"
#include "framework/plugin.h"

namespace ksched::plugins {

bool repels(const Cycle& cycle, const api::Pod& other, const api::PodAffinityTerm& term) {
  // The labels rule most terms out, and resolving a term copies it.
  return api::matches(term.labelSelector, cycle.pod.labels()) &&
         selects(cycle.cluster, api::termOfBoundPod(term, other.metadata.ns), cycle.pod);
}

DomainCounts& CountsByKey::operator[](Symbol topologyKey) {
  for (DomainCounts& counts : counts_) {
    if (counts.topology().key() == topologyKey) return counts;
  }
  return counts_.emplace_back(cluster_.index<NodeLabelIndex>().topology(topologyKey));
}

PodAffinityFilter::PodAffinityFilter(const Cycle& cycle) : cycle_(cycle), repelling_(cycle.cluster) {
  const Cluster& cluster = cycle.cluster;
  const api::Pod& pod = cycle.pod;
  const auto countsFor = [&](const api::PodAffinityTerm& term) {
    return DomainCounts(cluster.index<NodeLabelIndex>().topology(term.topologyKey));
  };

  for (const api::PodAffinityTerm& term : pod.spec.affinity->podAffinity.required) {
    wanted_.terms.push_back(api::termOfPendingPod(term, pod.metadata.ns, cycle.release));
    near_.push_back(countsFor(term));
  }
  if (!near_.empty()) {
    wantsItself_ = selects(cluster, wanted_, pod);
    const auto pods = cluster.index<PodTallies>().count(wanted_);
    for (const auto [node, count] : *pods) countWanted(node, count);
  }

  for (const api::PodAffinityTerm& term : pod.spec.affinity->podAntiAffinity.required) {
    Avoided& avoided = avoided_.emplace_back(Avoided{{}, countsFor(term)});
    avoided.pods.terms.push_back(api::termOfPendingPod(term, pod.metadata.ns, cycle.release));
    const auto pods = cluster.index<PodTallies>().count(avoided.pods);
    for (const auto [node, count] : *pods) avoided.counts.add(node, count);
  }

  for (const CarriedTerms::Term* term : cluster.index<CarriedTerms>().selecting(pod)) {
    if (term->role != CarriedTerms::Role::RequiredAntiAffinity) continue;
    DomainCounts& counts = repelling_[term->topologyKey];
    for (const auto [node, count] : term->carriers) repelled_ |= counts.add(node, count);
  }
}

void PodAffinityFilter::countWanted(NodeId node, std::int32_t pods) {
  for (DomainCounts& counts : near_) wantedAnywhere_ += counts.add(node, pods) ? pods : 0;
}

std::vector<std::string> PodAffinityFilter::reasons(Verdict verdict) const {
  if (verdict.detail == kAffinity) return {"node(s) didn't match pod affinity rules"};
  if (verdict.detail == kAntiAffinity) return {"node(s) didn't match pod anti-affinity rules"};
  return {"node(s) didn't satisfy existing pods anti-affinity rules"};
}

void PodAffinityFilter::adjust(PodId pod, NodeId node, int delta) {
  const Cluster& cluster = cycle_.cluster;
  const api::Pod& other = cluster.pod(pod);
  if (!near_.empty() && selects(cluster, wanted_, other)) countWanted(node, delta);
  for (Avoided& avoided : avoided_) {
    if (selects(cluster, avoided.pods, other)) avoided.counts.add(node, delta);
  }
  for (const api::PodAffinityTerm& term : other.spec.affinity->podAntiAffinity.required) {
    if (repels(cycle_, other, term)) repelling_[term.topologyKey].add(node, delta);
  }
}

Prepared InterPodAffinity::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  auto filter = std::make_unique<PodAffinityFilter>(cycle);
  if (filter->hasNothingToCheck()) return {};
  return filter;
}

Prepared InterPodAffinity::filterWithoutPreFilter(const Cycle& /*cycle*/, Effects& /*effects*/) const {
  return failingFilter(missingState("error reading", "PreFilter", *this));
}

}  // namespace ksched::plugins
