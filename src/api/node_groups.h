#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "api/object.h"
#include "api/resource_list.h"
#include "api/symbol_map.h"
#include "api/taint.h"
#include "base/symbol.h"

// What Cluster Autoscaler knows of its groups.
namespace ksched::api {

// On its Deployment: the flags that we read, a NAME=VALUE on each line.
inline const Symbol kAutoscalerFlagsAnnotation{"kschedctl/autoscaler-flags"};
inline constexpr std::string_view kAutoscalerStatusMap = "cluster-autoscaler-status";
inline constexpr std::string_view kAutoscalerPrioritiesMap = "cluster-autoscaler-priority-expander";

enum class GroupActivity : std::uint8_t { NoActivity, InProgress, Backoff };
constexpr std::array<std::string_view, 3> namesOf(GroupActivity) { return {"NoActivity", "InProgress", "Backoff"}; }

struct NodeGroup : ObjectOf<NodeGroup> {
  static constexpr Kind kKind{kOwnApiVersion, "NodeGroup", "nodegroups", false};
  struct Template {
    Labels labels;
    std::vector<Taint> taints;
    ResourceList capacity;
    ResourceList allocatable;
  };
  struct Spec {
    std::int32_t minSize = 0;
    std::int32_t maxSize = 0;
    Labels nodeSelector;
    std::optional<Template> node;  // `template`
  } spec;
  std::optional<std::int32_t> targetSize;
  std::optional<GroupActivity> scaleUp;
};

// Groups of Cluster API and of OpenShift. Their sizes and templates are in annotations.
struct MachineDeployment : ObjectOf<MachineDeployment> {
  static constexpr Kind kKind{"cluster.x-k8s.io/v1beta1", "MachineDeployment", "machinedeployments", true};
  std::int32_t replicas = 0;
};
struct MachineSet : ObjectOf<MachineSet> {
  static constexpr Kind kKind{"machine.openshift.io/v1beta1", "MachineSet", "machinesets", true};
  std::int32_t replicas = 0;
};

}  // namespace ksched::api
