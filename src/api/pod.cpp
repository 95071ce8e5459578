#include "api/pod.h"

#include <algorithm>

#include "api/well_known.h"

namespace ksched::api {

Symbol Pod::schedulerName() const { return spec.schedulerName.empty() ? kDefaultScheduler : spec.schedulerName; }

const Condition* scheduledCondition(const Pod& pod) { return findCondition(*pod.status.conditions, "PodScheduled"); }

bool isTiedToNode(const Pod& pod) {
  const Symbol kind = pod.metadata.controllerKind();
  return kind == "DaemonSet" || kind == "Node";
}

bool arrivesBefore(const Pod& a, const Pod& b) {
  if (a.stored != b.stored) return a.stored;
  if (a.metadata.creationTimestamp != b.metadata.creationTimestamp) {
    return a.metadata.creationTimestamp < b.metadata.creationTimestamp;
  }
  return ByKey()(a.key(), b.key());
}

bool allowsNode(const PodSpec& spec, Symbol nodeName, const Labels& nodeLabels) {
  const std::optional<NodeSelector>& required = spec.affinity->nodeAffinity.required;
  return containsAll(nodeLabels, *spec.nodeSelector) && (!required || required->matches(nodeName, nodeLabels));
}

bool hasClaimsOfItsOwn(const Pod& pod) {
  return !pod.spec.resourceClaims.empty() || !pod.status.extendedResourceClaimStatus.resourceClaimName.empty() ||
         std::ranges::any_of(*pod.spec.volumes, [](const Volume& volume) { return volume.ephemeral.isSet(); });
}

bool areReplicas(const Pod& a, const Pod& b) {
  if (&a == &b) return true;
  return a.metadata.ns == b.metadata.ns && a.metadata.labels == b.metadata.labels &&
         a.metadata.annotations == b.metadata.annotations && a.metadata.ownerReferences == b.metadata.ownerReferences &&
         a.stored == b.stored && a.spec == b.spec && !hasClaimsOfItsOwn(a) && !hasClaimsOfItsOwn(b);
}

}  // namespace ksched::api
