#include "api/pod_term.h"

#include "base/hash.h"
#include "base/lists.h"
#include "release/behaviour.h"

namespace ksched::api {

bool PodTerm::selects(Symbol ns, const Labels& podLabels, const Labels& namespaceLabels) const {
  const bool listed = contains(namespaces, ns);
  return (listed || matches(namespaceSelector, namespaceLabels)) && matches(selector, podLabels);
}

PodTerm termOfBoundPod(const PodAffinityTerm& term, Symbol ns) {
  const bool ownNamespace = term.namespaces.empty() && !term.namespaceSelector;
  return {ownNamespace ? std::vector{ns} : term.namespaces, term.namespaceSelector, term.labelSelector};
}

PodTerm termOfPendingPod(const PodAffinityTerm& term, Symbol ns, const release::Release& release) {
  PodTerm resolved = termOfBoundPod(term, ns);
  if (release.has(release::Behaviour::NamespaceSelectorSeesNoLabels) && matches(resolved.namespaceSelector, {})) {
    resolved.namespaceSelector = LabelSelector{};
  }
  return resolved;
}

bool selects(const PodAffinityTerm& term, Symbol ns, const Object& pod, const Labels& namespaceLabels) {
  if (!matches(term.labelSelector, pod.labels())) return false;
  return termOfBoundPod(term, ns).selects(pod.metadata.ns, pod.labels(), namespaceLabels);
}

std::uint64_t hashOf(const PodTerm& term) {
  std::uint64_t hash = term.selector ? hashOf(*term.selector) : 1;
  for (const Symbol ns : term.namespaces) hash = mix(hash, ns.hash());
  return term.namespaceSelector ? mix(hash, hashOf(*term.namespaceSelector)) : hash;
}

}  // namespace ksched::api
