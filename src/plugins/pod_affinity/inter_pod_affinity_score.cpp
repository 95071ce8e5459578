#include <algorithm>

#include "cluster/carried_terms.h"
#include "framework/plugin.h"
#include "plugins/pod_affinity/inter_pod_affinity.h"

namespace ksched::plugins {

Scored InterPodAffinity::score(const Cycle& cycle, std::span<const NodeId> nodes,
                               std::span<std::int64_t> scores) const {
  if (!cycle.profile.runs(Point::PreScore, *this)) return {.error = missingState("failed to read", "PreScore", *this)};
  const Cluster& cluster = cycle.cluster;
  const api::Affinity& affinity = *cycle.pod.spec.affinity;
  if (args_.ignorePreferredTermsOfExistingPods && affinity.podAffinity.preferred.empty() &&
      affinity.podAntiAffinity.preferred.empty()) {
    return Scored::skip();
  }

  CountsByKey pull(cluster);
  bool anyPull = false;
  const auto addPull = [&](Symbol topologyKey, const NodeCounts& pods, std::int64_t weight) {
    if (pods.empty()) return;
    DomainCounts& counts = pull[topologyKey];
    for (const auto [node, count] : pods) anyPull |= counts.add(node, static_cast<std::int32_t>(count * weight));
  };
  const auto addOwnTerms = [&](const api::PodAffinity& terms, std::int64_t sign) {
    for (const auto& [weight, term] : terms.preferred) {
      PodQuery query;
      query.terms.push_back(api::termOfPendingPod(term, cycle.pod.metadata.ns, cycle.release));
      addPull(term.topologyKey, *cluster.index<PodTallies>().count(query), sign * weight);
    }
  };
  addOwnTerms(affinity.podAffinity, 1);
  addOwnTerms(affinity.podAntiAffinity, -1);
  for (const CarriedTerms::Term* term : cluster.index<CarriedTerms>().selecting(cycle.pod)) {
    if (term->role == CarriedTerms::Role::Preferred) {
      addPull(term->topologyKey, term->carriers, term->weight);
    } else if (term->role == CarriedTerms::Role::RequiredAffinity && args_.hardPodAffinityWeight > 0) {
      addPull(term->topologyKey, term->carriers, args_.hardPodAffinityWeight);
    }
  }
  if (!anyPull) return Scored::skip();

  for (const DomainCounts& counts : pull) {
    for (std::size_t i = 0; i < nodes.size(); ++i) scores[i] += counts.around(nodes[i]);
  }
  std::int64_t lowest = INT64_MAX, highest = INT64_MIN;
  for (const std::int64_t score : scores) {
    lowest = std::min(lowest, score);
    highest = std::max(highest, score);
  }
  const auto range = static_cast<double>(std::max<std::int64_t>(highest - lowest, 1));
  for (std::int64_t& score : scores) {
    score =
        static_cast<std::int64_t>(static_cast<double>(kMaxNodeScore) * (static_cast<double>(score - lowest) / range));
  }
  return {};
}

}  // namespace ksched::plugins
