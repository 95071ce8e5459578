#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "api/affinity.h"
#include "api/object.h"
#include "release/release.h"

namespace ksched::api {

// Which pods an affinity term, a spread constraint, a Service or a budget selects.
struct PodTerm {
  std::vector<Symbol> namespaces;
  std::optional<LabelSelector> namespaceSelector;  // adds to `namespaces`
  std::optional<LabelSelector> selector;

  bool selects(Symbol ns, const Labels& podLabels, const Labels& namespaceLabels) const;
  bool operator==(const PodTerm&) const = default;
};

// A term of a pod in namespace `ns`, as it is tested against a pod being scheduled.
PodTerm termOfBoundPod(const PodAffinityTerm& term, Symbol ns);
// The same term on the pod being scheduled, as it is tested against bound pods.
PodTerm termOfPendingPod(const PodAffinityTerm& term, Symbol ns, const release::Release& release);

// termOfBoundPod(term, ns).selects(), but quick for the many pods whose labels do not match.
bool selects(const PodAffinityTerm& term, Symbol ns, const Object& pod, const Labels& namespaceLabels);

std::uint64_t hashOf(const PodTerm& term);

}  // namespace ksched::api
