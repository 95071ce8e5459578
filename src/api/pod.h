#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "api/affinity.h"
#include "api/container.h"
#include "api/object.h"
#include "api/taint.h"
#include "api/volume.h"

namespace ksched::api {

enum class PreemptionPolicy : std::uint8_t { Unset, PreemptLowerPriority, Never };
constexpr std::array<std::string_view, 3> namesOf(PreemptionPolicy) { return {"", "PreemptLowerPriority", "Never"}; }

enum class PodPhase : std::uint8_t { Unset, Pending, Running, Succeeded, Failed, Unknown };
constexpr std::array<std::string_view, 6> namesOf(PodPhase) {
  return {"", "Pending", "Running", "Succeeded", "Failed", "Unknown"};
}

struct SchedulingGate {
  Symbol name;

  bool operator==(const SchedulingGate&) const = default;
};

// An entry of spec.resourceClaims, or of status.resourceClaimStatuses, which has no template.
struct PodResourceClaim {
  Symbol name;
  Symbol resourceClaimName;
  Symbol resourceClaimTemplateName;

  bool operator==(const PodResourceClaim&) const = default;
};

struct WorkloadReference {
  Symbol name;
  Symbol podGroup;
  Symbol podGroupReplicaKey;

  bool operator==(const WorkloadReference&) const = default;
};

struct SchedulingGroup {
  Symbol podGroupName;

  bool operator==(const SchedulingGroup&) const = default;
};

struct PodSpec {
  Symbol nodeName;
  Symbol schedulerName;
  std::optional<std::int32_t> priority;
  Symbol priorityClassName;
  PreemptionPolicy preemptionPolicy = PreemptionPolicy::Unset;
  bool hostNetwork = false;
  std::optional<bool> hostUsers;
  Symbol runtimeClassName;
  std::optional<std::int64_t> activeDeadlineSeconds;  // quota scopes read it
  SharedList<Container> containers;
  SharedList<Container> initContainers;
  Shared<ResourceRequirements> resources;
  Shared<ResourceList> overhead;
  Shared<Labels> nodeSelector;
  Shared<Affinity> affinity;
  SharedList<Toleration> tolerations;
  SharedList<TopologySpreadConstraint> topologySpreadConstraints;
  SharedList<Volume> volumes;
  SharedList<SchedulingGate> schedulingGates;
  SharedList<PodResourceClaim> resourceClaims;
  Shared<WorkloadReference> workloadRef;
  SchedulingGroup schedulingGroup;

  bool operator==(const PodSpec&) const = default;
};

// The claim that the scheduler made for extended resources which DRA provides.
struct ExtendedResourceClaimStatus {
  Symbol resourceClaimName;

  bool operator==(const ExtendedResourceClaimStatus&) const = default;
};

struct PodStatus {
  PodPhase phase = PodPhase::Unset;
  SharedList<Condition> conditions;  // only PodScheduled, DisruptionTarget and PodResizePending
  Symbol nominatedNodeName;
  Symbol reason;   // why the kubelet refused or evicted it
  Symbol message;  // of that reason
  std::optional<Time> startTime;
  Symbol resize;
  SharedList<ContainerStatus> containerStatuses;  // only those that report resources
  SharedList<ContainerStatus> initContainerStatuses;
  Shared<ResourceRequirements> resources;
  Shared<ResourceList> allocatedResources;
  SharedList<PodResourceClaim> resourceClaimStatuses;
  ExtendedResourceClaimStatus extendedResourceClaimStatus;

  bool operator==(const PodStatus&) const = default;
};

struct Pod : ObjectOf<Pod> {
  static constexpr Kind kKind{"v1", "Pod", "pods", true};

  PodSpec spec;
  PodStatus status;
  // Not in the API: the pod holds room on spec.nodeName, past Reserve, but is not yet bound.
  bool assumed = false;
  // Nor this: its controller made it in the place of one just like it.
  bool remade = false;
  // Nor this: it is being deleted on a node that will never confirm that, so no quota counts it.
  bool abandoned = false;

  std::int32_t priority() const { return spec.priority.value_or(0); }
  bool ended() const { return status.phase == PodPhase::Succeeded || status.phase == PodPhase::Failed; }
  bool hasNode() const { return !spec.nodeName.empty(); }
  bool pending() const { return !hasNode() && !ended(); }
  Symbol schedulerName() const;
};

// Its PodScheduled condition; null if no scheduler has written one.
const Condition* scheduledCondition(const Pod& pod);

// Whether it is a DaemonSet's pod or a static one, which comes and goes with its node.
bool isTiedToNode(const Pod& pod);

// The order in which pending pods reach the queue: by creation time, then by key, with manifests last.
bool arrivesBefore(const Pod& a, const Pod& b);

// Whether nodeSelector and the required node affinity allow the node.
bool allowsNode(const PodSpec& spec, Symbol nodeName, const Labels& nodeLabels);

// Such claims are found by the pod's name, and owned by its uid.
bool hasClaimsOfItsOwn(const Pod& pod);
// Whether two pending pods differ in nothing that a filter or a hint reads.
bool areReplicas(const Pod& a, const Pod& b);

}  // namespace ksched::api
