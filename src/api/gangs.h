#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "api/object.h"
#include "api/resource_list.h"
#include "api/symbol_map.h"
#include "base/symbol.h"

// Four API groups have a kind named PodGroup.
namespace ksched::api {

struct PodGroupSpec {
  std::int32_t minMember = 0;
  std::optional<ResourceList> minResources;
  std::optional<std::int32_t> scheduleTimeoutSeconds;

  bool operator==(const PodGroupSpec&) const = default;
};

struct PodGroupStatus {
  Symbol phase;
  Symbol occupiedBy;
  std::optional<std::int32_t> scheduled;  // Koordinator's; scheduler-plugins dropped it in v0.26
  std::int32_t running = 0;
  std::int32_t succeeded = 0;
  std::int32_t failed = 0;
  std::optional<Time> scheduleStartTime;

  bool operator==(const PodGroupStatus&) const = default;
};

// Of scheduler-plugins.
struct PodGroup : ObjectOf<PodGroup> {
  static constexpr Kind kKind{"scheduling.x-k8s.io/v1alpha1", "PodGroup", "podgroups", true};

  PodGroupSpec spec;
  PodGroupStatus status;
};

// scheduler-plugins used this API group too, until v0.24.
struct KoordinatorPodGroup : ObjectOf<KoordinatorPodGroup> {
  static constexpr Kind kKind{"scheduling.sigs.k8s.io/v1alpha1", "PodGroup", "podgroups", true};

  PodGroupSpec spec;
  PodGroupStatus status;
};

struct VolcanoPodGroup : ObjectOf<VolcanoPodGroup> {
  static constexpr Kind kKind{"scheduling.volcano.sh/v1beta1", "PodGroup", "podgroups", true};
  struct Spec : PodGroupSpec {
    SymbolMap<std::int32_t> minTaskMember;
    Symbol queue;
    Symbol priorityClassName;
    Symbol topologyMode;  // these two are read only to warn of them
    bool hasSubGroups = false;
  } spec;
  struct Status : PodGroupStatus {
    std::vector<Condition> conditions;
  } status;

  Symbol queue() const { return spec.queue.empty() ? Symbol("default") : spec.queue; }
};

// Without `gang`, the policy is `basic`.
struct GroupPolicy {
  struct Gang {
    std::int32_t minCount = 0;

    bool operator==(const Gang&) const = default;
  };

  std::optional<Gang> gang;

  bool operator==(const GroupPolicy&) const = default;
};

// Kubernetes 1.35. In later releases a Workload is only a template, and has no `podGroups`.
struct Workload : ObjectOf<Workload> {
  static constexpr Kind kKind{"scheduling.k8s.io/v1alpha1", "Workload", "workloads", true};

  struct Group {
    Symbol name;
    GroupPolicy policy;

    bool operator==(const Group&) const = default;
  };
  struct Spec {
    std::vector<Group> podGroups;
  } spec;

  const Group* group(Symbol name) const {
    for (const Group& candidate : spec.podGroups) {
      if (candidate.name == name) return &candidate;
    }
    return nullptr;
  }
};

// Kubernetes 1.36 and later.
struct NativePodGroup : ObjectOf<NativePodGroup> {
  static constexpr Kind kKind{"scheduling.k8s.io/v1beta1", "PodGroup", "podgroups", true};

  struct Spec {
    GroupPolicy schedulingPolicy;
    std::optional<std::int32_t> priority;
    Symbol priorityClassName;
    bool disruptedAsOne = false;     // disruptionMode is `all`
    std::vector<Symbol> unmodelled;  // the fields that it sets and that only further feature gates enable
  } spec;
  struct Status {
    std::vector<Condition> conditions;
  } status;
};

}  // namespace ksched::api
