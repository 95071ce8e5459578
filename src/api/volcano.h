#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "api/object.h"
#include "api/resource_list.h"
#include "api/workloads.h"
#include "base/symbol.h"

// Volcano's Queue and Job. Its PodGroup is in gangs.h.
namespace ksched::api {

inline const Symbol kVolcanoScheduler{"volcano"};
inline const Symbol kVolcanoGroupAnnotation{"scheduling.k8s.io/group-name"};
inline const Symbol kVolcanoRoleKey{"volcano.sh/task-spec"};
inline constexpr std::string_view kVolcanoConfigMap = "volcano-scheduler-configmap";
inline constexpr std::string_view kVolcanoConfigKey = "volcano-scheduler.conf";

struct VolcanoQueue : ObjectOf<VolcanoQueue> {
  static constexpr Kind kKind{"scheduling.volcano.sh/v1beta1", "Queue", "queues", false};
  std::int32_t weight = 1;
  std::int32_t priority = 0;
  ResourceList capability;
  ResourceList guarantee;
  ResourceList deserved;
  bool reclaimable = true;
  Symbol state;

  // The controller opens a new one.
  bool isOpen() const { return state == "Open" || (state.empty() && !stored); }
};

struct VolcanoJob : ObjectOf<VolcanoJob> {
  static constexpr Kind kKind{"batch.volcano.sh/v1alpha1", "Job", "jobs", true};
  struct Task {
    Symbol name;
    std::int32_t replicas = 0;
    std::optional<std::int32_t> minAvailable;
    PodTemplate podTemplate;
    std::vector<Symbol> dependsOn;
  };
  std::vector<Task> tasks;
  std::int32_t minAvailable = 0;
  Symbol queue;
  Symbol schedulerName;
  Symbol priorityClassName;
  Symbol phase;
};

}  // namespace ksched::api
