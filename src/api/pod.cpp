#include "api/pod.h"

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

}  // namespace ksched::api
