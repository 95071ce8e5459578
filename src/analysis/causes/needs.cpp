#include "analysis/causes/needs.h"

#include <vector>

#include "api/pod_requests.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "evidence/wording.h"

namespace ksched::analysis {

std::string needsOf(const Cluster& cluster, PodId pod) {
  constexpr std::size_t kNeedsShown = 8;
  const api::PodSpec& spec = cluster.pod(pod).spec;
  std::vector<std::string> needs;
  for (const auto& [resource, quantity] : podRequests(cluster.pod(pod), cluster.release())) {
    if (!quantity.isZero()) needs.push_back(concat(resource, ' ', toString(quantity)));
  }
  for (const api::HostPort& port : cluster.footprint(pod).ports) addOnce(needs, describe(port));
  constexpr std::size_t kLabelsShown = 3;
  if (!spec.nodeSelector.empty())
    needs.push_back(concat("a node with ", spec.nodeSelector.size() > kLabelsShown
                                               ? counted(spec.nodeSelector.size(), "label")
                                               : toString(*spec.nodeSelector)));
  for (const api::Volume& volume : spec.volumes) {
    if (!volume.claimName.empty()) needs.push_back(concat("claim ", volume.claimName));
  }
  for (const api::PodResourceClaim& claim : spec.resourceClaims) {
    needs.push_back(concat("devices of ", claim.resourceClaimName.empty()
                                              ? concat("template ", claim.resourceClaimTemplateName)
                                              : concat("claim ", claim.resourceClaimName)));
  }
  const auto addTerms = [&](const api::PodAffinity& affinity, std::string_view relation) {
    for (const api::PodAffinityTerm& term : affinity.required) {
      if (!term.labelSelector) continue;
      needs.push_back(concat("a ", domainNoun(term.topologyKey), relation,
                             term.labelSelector->empty() ? "any pod" : toString(*term.labelSelector)));
    }
  };
  addTerms(spec.affinity->podAffinity, " with ");
  addTerms(spec.affinity->podAntiAffinity, " without ");
  return someOf(needs, kNeedsShown);
}

}  // namespace ksched::analysis
