#include "analysis/common/owner.h"

#include "api/well_known.h"
#include "api/workloads.h"

namespace ksched::analysis {

Owner ownerOf(const Cluster& cluster, const api::Pod& pod) {
  const Symbol ns = pod.metadata.ns;
  const api::OwnerReference* controller = pod.metadata.controller();
  if (controller == nullptr) return {Symbol(api::Pod::kKind.name), pod.key()};
  if (controller->kind != api::ReplicaSet::kKind.name) return {controller->kind, {ns, controller->name}};

  if (const auto* replicaSet = cluster.find<api::ReplicaSet>(ns, controller->name)) {
    const api::OwnerReference* above = replicaSet->metadata.controller();
    return above != nullptr ? Owner{above->kind, {ns, above->name}} : Owner{controller->kind, replicaSet->key()};
  }
  // A Deployment names its ReplicaSets after itself and the template's hash.
  const std::string suffix = concat('-', pod.labels().get(api::kTemplateHashLabel));
  std::string_view name = controller->name.text();
  if (!name.ends_with(suffix)) return {controller->kind, {ns, controller->name}};
  name.remove_suffix(suffix.size());
  return {Symbol(api::Deployment::kKind.name), {ns, Symbol(name)}};
}

std::string toString(const Owner& owner) { return concat(owner.kind, ' ', api::toString(owner.key)); }

}  // namespace ksched::analysis
