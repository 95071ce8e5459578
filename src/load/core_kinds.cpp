#include "api/disruption_budget.h"
#include "api/namespace.h"
#include "api/node.h"
#include "api/pod.h"
#include "api/priority_class.h"
#include "api/service.h"
#include "doc/tree.h"
#include "load/codec.h"
#include "load/decoder.h"
#include "load/kind_of.h"
#include "load/read_object.h"
#include "load/sifted_list.h"

namespace ksched::load {
namespace {

bool isSchedulingCondition(doc::Reader& condition) {
  if (!condition.seek("type") || condition.isNull()) return false;
  const std::string_view type = condition.string();
  return type == "PodScheduled" || type == "DisruptionTarget" || type == "PodResizePending";
}

// Without the heartbeat, nodes can share their conditions.
void readNodeConditions(Decoder& from, api::NodeStatus& status) {
  peekItems(from.in, {}, [&] {
    status.heartbeat = std::max(status.heartbeat, parseTime(peekString(from.in, "lastHeartbeatTime")));
  });
  readValue(from, status.conditions);
}

bool reportsResources(doc::Reader& status) { return status.seek("allocatedResources") || status.seek("resources"); }

}  // namespace

Fields<api::ContainerStatus> fieldsOf(Of<api::ContainerStatus>) {
  using T = api::ContainerStatus;
  return {{"name", &T::name}, {"allocatedResources", &T::allocatedResources}, {"resources", &T::resources}};
}

Fields<api::PodStatus> fieldsOf(Of<api::PodStatus>) {
  using T = api::PodStatus;
  constexpr auto kStatuses = siftedSharedList<api::ContainerStatus, reportsResources>;
  return {
      {"phase", &T::phase},
      Field<T>("conditions", &T::conditions).with(siftedSharedList<api::Condition, isSchedulingCondition>),
      {"nominatedNodeName", &T::nominatedNodeName},
      {"reason", &T::reason},
      {"message", &T::message},
      {"startTime", &T::startTime},
      {"resize", &T::resize},
      Field<T>("containerStatuses", &T::containerStatuses).with(kStatuses),
      Field<T>("initContainerStatuses", &T::initContainerStatuses).with(kStatuses),
      {"resources", &T::resources},
      {"allocatedResources", &T::allocatedResources},
      {"resourceClaimStatuses", &T::resourceClaimStatuses},
      {"extendedResourceClaimStatus.resourceClaimName", &T::extendedResourceClaimStatus,
       &api::ExtendedResourceClaimStatus::resourceClaimName},
  };
}

Fields<api::Pod> fieldsOf(Of<api::Pod>) { return {{"spec", &api::Pod::spec}, {"status", &api::Pod::status}}; }

Fields<api::ContainerImage> fieldsOf(Of<api::ContainerImage>) {
  using T = api::ContainerImage;
  return {{"names", &T::names}, {"sizeBytes", &T::sizeBytes}};
}

Fields<api::NodeStatus> fieldsOf(Of<api::NodeStatus>) {
  using T = api::NodeStatus;
  return {
      {"allocatable", &T::allocatable},
      {"capacity", &T::capacity},
      {"conditions", readNodeConditions,
       [](const T& status) { return status.conditions.empty() ? doc::Tree() : treeOf(status.conditions); }},
      {"kschedctl/heartbeat", &T::heartbeat},
      {"images", &T::images},
      {"declaredFeatures", &T::declaredFeatures},
      {"nodeInfo.kubeletVersion", &T::nodeInfo, &api::NodeSystemInfo::kubeletVersion},
  };
}

Fields<api::Node> fieldsOf(Of<api::Node>) {
  using T = api::Node;
  return {
      {"spec.unschedulable",
       [](Decoder& from, T& node) {
         readValue(from, node.spec.unschedulable);
         node.statesCordon = !from.stored;
       },
       [](const T& node) {
         return node.spec.unschedulable || node.statesCordon ? treeOf(node.spec.unschedulable) : doc::Tree();
       }},
      {"spec.taints",
       [](Decoder& from, T& node) {
         readValue(from, node.spec.taints);
         node.statesTaints = !from.stored;
       },
       [](const T& node) {
         return !node.spec.taints.empty() || node.statesTaints ? treeOf(node.spec.taints) : doc::Tree();
       }},
      {"spec.providerID", &T::spec, &api::NodeSpec::providerID},
      {"status", &T::status},
  };
}

Fields<api::Namespace> fieldsOf(Of<api::Namespace>) { return {}; }

Fields<api::Service> fieldsOf(Of<api::Service>) {
  using T = api::Service;
  return {{"spec.selector", &T::spec, &T::Spec::selector}};
}

Fields<api::PriorityClass> fieldsOf(Of<api::PriorityClass>) {
  using T = api::PriorityClass;
  return {Field<T>("value", &T::value).always(),
          {"globalDefault", &T::globalDefault},
          {"preemptionPolicy", &T::preemptionPolicy}};
}

Fields<api::PodDisruptionBudget> fieldsOf(Of<api::PodDisruptionBudget>) {
  using T = api::PodDisruptionBudget;
  return {
      {"spec.selector", &T::spec, &T::Spec::selector},
      {"spec.minAvailable", &T::spec, &T::Spec::minAvailable},
      {"spec.maxUnavailable", &T::spec, &T::Spec::maxUnavailable},
      {"status.currentHealthy", &T::status, &T::Status::currentHealthy},
      {"status.desiredHealthy", &T::status, &T::Status::desiredHealthy},
      {"status.disruptionsAllowed", &T::status, &T::Status::disruptionsAllowed},
      {"status.disruptedPods", &T::status, &T::Status::disruptedPods},
  };
}

Kinds coreKinds() {
  return {
      kindOf<api::Pod>(
          {.shortNames = {"po"},
           .role = Role::Pod,
           .inDump = true,
           .annotations = {"kubernetes.io/config.mirror", "kueue.x-k8s.io/", "scheduler.alpha.kubernetes.io/",
                           "yunikorn.apache.org/", "cluster-autoscaler.kubernetes.io/", "karpenter.sh/do-not-",
                           "controller.kubernetes.io/pod-deletion-cost"}}),
      kindOf<api::Node>({.shortNames = {"no"}, .inDump = true}),
      kindOf<api::Namespace>({.shortNames = {"ns"}, .inDump = true, .annotations = {"openshift.io/node-selector"}}),
      kindOf<api::Service>({.shortNames = {"svc"}, .inDump = true}),
      kindOf<api::PriorityClass>({.shortNames = {"pc"}, .inDump = true}),
      kindOf<api::PodDisruptionBudget>({.shortNames = {"pdb"}, .inDump = true}),
  };
}

}  // namespace ksched::load
