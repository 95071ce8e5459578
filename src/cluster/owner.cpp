#include "cluster/owner.h"

#include "api/well_known.h"
#include "api/workloads.h"

namespace ksched {

Owner ownerOf(const Cluster& cluster, const api::Pod& pod) {
  const Symbol ns = pod.metadata.ns;
  const api::OwnerReference* controller = pod.metadata.controller();
  if (controller == nullptr) return {Symbol(api::Pod::kKind.name), pod.key()};
  const auto namedBy = [ns](const api::OwnerReference& one) { return Owner{one.kind, {ns, one.name}, one.isCustom()}; };
  if (!controller->is(api::ReplicaSet::kKind)) return namedBy(*controller);

  if (const auto* replicaSet = cluster.controllerOf<api::ReplicaSet>(pod)) {
    const api::OwnerReference* above = replicaSet->metadata.controller();
    return namedBy(above != nullptr ? *above : *controller);
  }
  // A Deployment names its ReplicaSets after itself and the template's hash.
  const std::string suffix = concat('-', pod.labels().get(api::kTemplateHashLabel));
  std::string_view name = controller->name.text();
  if (!name.ends_with(suffix)) return namedBy(*controller);
  name.remove_suffix(suffix.size());
  return {Symbol(api::Deployment::kKind.name), {ns, Symbol(name)}};
}

std::string toString(const Owner& owner) { return concat(owner.kind, ' ', api::toString(owner.key)); }

}  // namespace ksched
