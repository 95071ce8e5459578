#include "cluster/carried_terms.h"

#include "base/hash.h"
#include "cluster/pod_tallies.h"

namespace ksched {

CarriedTerms::CarriedTerms(const Cluster& cluster) : cluster_(cluster) {
  for (std::size_t i = 0; i < cluster.podSlots(); ++i) {
    if (const NodeId node = cluster.nodeOf(PodId(i))) carry(cluster.pod(PodId(i)), node, 1);
  }
}

void CarriedTerms::update(const Delta& change) {
  if (!change.pod) return;
  if (const auto* before = api::as<api::Pod>(change.before)) carry(*before, change.vacated, -1);
  if (const auto* after = api::as<api::Pod>(change.after)) carry(*after, cluster_.nodeOf(change.pod), 1);
}

void CarriedTerms::carry(const api::Pod& pod, NodeId node, std::int32_t amount) {
  if (!node || !pod.spec.affinity.isSet()) return;
  const Symbol ns = pod.metadata.ns;
  if (ns != lastNamespace_ || pod.spec.affinity != lastAffinity_) {
    lastNamespace_ = ns;
    lastAffinity_ = pod.spec.affinity;
    lastTerms_.clear();
    const auto collect = [&](const api::PodAffinity& terms, Role required, std::int32_t sign) {
      for (const api::PodAffinityTerm& term : terms.required) lastTerms_.push_back(intern(required, 0, term, ns));
      for (const api::WeightedPodAffinityTerm& term : terms.preferred) {
        const auto weight = static_cast<std::int32_t>(std::int64_t{sign} * term.weight);
        lastTerms_.push_back(intern(Role::Preferred, weight, term.podAffinityTerm, ns));
      }
    };
    collect(lastAffinity_->podAffinity, Role::RequiredAffinity, 1);
    collect(lastAffinity_->podAntiAffinity, Role::RequiredAntiAffinity, -1);
  }
  for (const std::uint32_t term : lastTerms_) terms_[term].carriers.add(node, amount);
}

std::uint32_t CarriedTerms::intern(Role role, std::int32_t weight, const api::PodAffinityTerm& term, Symbol ns) {
  api::PodTerm pods = api::termOfBoundPod(term, ns);
  const std::uint64_t hash = mix(api::hashOf(pods), term.topologyKey.hash());
  for (auto [entry, end] = termsByHash_.equal_range(hash); entry != end; ++entry) {
    const Term& known = terms_[entry->second];
    if (known.role == role && known.weight == weight && known.topologyKey == term.topologyKey && known.pods == pods) {
      return entry->second;
    }
  }
  const auto number = static_cast<std::uint32_t>(terms_.size());
  termsByHash_.emplace(hash, number);
  termsByAnchor_.add(termsByAnchor_.narrowest({&pods, 1}), number);
  terms_.push_back({role, weight, term.topologyKey, std::move(pods)});
  return number;
}

std::vector<const CarriedTerms::Term*> CarriedTerms::selecting(const api::Pod& pod) const {
  std::vector<const Term*> found;
  if (terms_.empty()) return found;
  for (const std::uint32_t number : termsByAnchor_.find(anchorsOf(pod.metadata.ns, pod.labels()))) {
    const Term& term = terms_[number];
    if (!term.carriers.empty() && selects(cluster_, term.pods, pod)) found.push_back(&term);
  }
  return found;
}

}  // namespace ksched
