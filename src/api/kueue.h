#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "api/object.h"
#include "api/quantity.h"
#include "api/resource_list.h"
#include "api/selector.h"
#include "api/symbol_map.h"
#include "api/taint.h"
#include "api/workloads.h"
#include "base/symbol.h"
#include "base/time.h"

// Kueue's objects, under the field names of v1beta2.
namespace ksched::api {

inline const Symbol kQueueNameLabel{"kueue.x-k8s.io/queue-name"};
inline const Symbol kKueueAdmissionGate{"kueue.x-k8s.io/admission"};
inline constexpr std::string_view kKueueConfigMap = "kueue-manager-config";
inline constexpr std::string_view kKueueConfigKey = "controller_manager_config.yaml";

struct ResourceFlavor : ObjectOf<ResourceFlavor> {
  static constexpr Kind kKind{"kueue.x-k8s.io/v1beta2", "ResourceFlavor", "resourceflavors", false};
  Labels nodeLabels;
  std::vector<Taint> nodeTaints;
  std::vector<Toleration> tolerations;
  Symbol topologyName;
};

struct ResourceQuotaOfFlavor {
  Symbol name;
  Quantity nominalQuota;
  std::optional<Quantity> borrowingLimit;
  std::optional<Quantity> lendingLimit;
};

struct FlavorQuotas {
  Symbol name;
  std::vector<ResourceQuotaOfFlavor> resources;
};

struct ResourceGroup {
  std::vector<Symbol> coveredResources;
  std::vector<FlavorQuotas> flavors;
};

struct Cohort : ObjectOf<Cohort> {
  static constexpr Kind kKind{"kueue.x-k8s.io/v1beta2", "Cohort", "cohorts", false};
  Symbol parentName;
  std::vector<ResourceGroup> resourceGroups;
  std::optional<Quantity> fairWeight;
};

enum class StopPolicy : std::uint8_t { Unset, None, Hold, HoldAndDrain };
constexpr std::array<std::string_view, 4> namesOf(StopPolicy) { return {"", "None", "Hold", "HoldAndDrain"}; }

enum class Preempts : std::uint8_t { Unset, Never, LowerPriority, LowerOrNewerEqualPriority, Any };
constexpr std::array<std::string_view, 5> namesOf(Preempts) {
  return {"", "Never", "LowerPriority", "LowerOrNewerEqualPriority", "Any"};
}

enum class Queueing : std::uint8_t { Unset, BestEffortFIFO, StrictFIFO };
constexpr std::array<std::string_view, 3> namesOf(Queueing) { return {"", "BestEffortFIFO", "StrictFIFO"}; }

// Borrow and Preempt are the older names of MayStopSearch.
enum class Fungibility : std::uint8_t { Unset, TryNextFlavor, MayStopSearch, Borrow, Preempt };
constexpr std::array<std::string_view, 5> namesOf(Fungibility) {
  return {"", "TryNextFlavor", "MayStopSearch", "Borrow", "Preempt"};
}

enum class FlavorPreference : std::uint8_t { Unset, BorrowingOverPreemption, PreemptionOverBorrowing };
constexpr std::array<std::string_view, 3> namesOf(FlavorPreference) {
  return {"", "BorrowingOverPreemption", "PreemptionOverBorrowing"};
}

struct ClusterQueue : ObjectOf<ClusterQueue> {
  static constexpr Kind kKind{"kueue.x-k8s.io/v1beta2", "ClusterQueue", "clusterqueues", false};
  struct CheckRule {
    Symbol name;
    std::vector<Symbol> onFlavors;
  };
  Symbol cohortName;
  std::vector<ResourceGroup> resourceGroups;
  Queueing queueingStrategy = Queueing::Unset;
  std::optional<LabelSelector> namespaceSelector;
  Fungibility whenCanBorrow = Fungibility::Unset;
  Fungibility whenCanPreempt = Fungibility::Unset;
  FlavorPreference preference = FlavorPreference::Unset;
  Preempts withinClusterQueue = Preempts::Unset;
  Preempts reclaimWithinCohort = Preempts::Unset;
  Preempts borrowWithinCohort = Preempts::Unset;
  std::optional<std::int32_t> maxPriorityThreshold;
  std::vector<CheckRule> checks;
  StopPolicy stopPolicy = StopPolicy::Unset;
  std::optional<Quantity> fairWeight;
  Symbol admissionMode;  // of admissionScope
  std::vector<Condition> conditions;
  bool readAsV1beta1 = false;  // then the cluster may serve no later version
};

struct LocalQueue : ObjectOf<LocalQueue> {
  static constexpr Kind kKind{"kueue.x-k8s.io/v1beta2", "LocalQueue", "localqueues", true};
  Symbol clusterQueue;
  StopPolicy stopPolicy = StopPolicy::Unset;
};

struct AdmissionCheck : ObjectOf<AdmissionCheck> {
  static constexpr Kind kKind{"kueue.x-k8s.io/v1beta2", "AdmissionCheck", "admissionchecks", false};
  Symbol controllerName;
  std::vector<Condition> conditions;
};

struct WorkloadPriorityClass : ObjectOf<WorkloadPriorityClass> {
  static constexpr Kind kKind{"kueue.x-k8s.io/v1beta2", "WorkloadPriorityClass", "workloadpriorityclasses", false};
  std::int32_t value = 0;
};

// Kubernetes has a Workload too, in another group.
struct KueueWorkload : ObjectOf<KueueWorkload> {
  static constexpr Kind kKind{"kueue.x-k8s.io/v1beta2", "Workload", "workloads", true};
  struct PodSet {
    Symbol name{"main"};
    std::int32_t count = 1;
    std::optional<std::int32_t> minCount;
    PodTemplate podTemplate;
    Symbol requiredTopology;
    Symbol preferredTopology;
  };
  struct Assignment {
    Symbol name;
    Labels flavors;  // by resource
    ResourceList resourceUsage;
    std::optional<std::int32_t> count;
  };
  struct CheckState {
    Symbol name;
    Symbol state;
    Symbol message;
  };
  struct Reclaimable {
    Symbol name;
    std::int32_t count = 0;
  };

  std::vector<PodSet> podSets;
  Symbol queueName;
  std::int32_t priority = 0;
  Symbol priorityClassName;
  Symbol priorityClassKind;
  bool active = true;

  Symbol clusterQueue;  // these two are of status.admission
  std::vector<Assignment> assignments;
  std::vector<Condition> conditions;
  std::vector<CheckState> checks;
  std::vector<Reclaimable> reclaimablePods;
  std::optional<Time> requeueAt;

  bool is(std::string_view type) const {
    const Condition* condition = findCondition(conditions, type);
    return condition != nullptr && condition->status == "True";
  }
};

}  // namespace ksched::api
