#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "api/object.h"

// What Knative's scheduler of virtual replicas reads.
namespace ksched::api {

// On a Deployment that has POD_CAPACITY in its environment. The loader puts it there.
inline constexpr std::string_view kPodCapacityAnnotation = "kschedctl/pod-capacity";

struct VPodPlacement {
  Symbol podName;
  std::int32_t vreplicas = 0;

  bool operator==(const VPodPlacement&) const = default;
};

struct VPodStatus {
  std::vector<VPodPlacement> placements;
};

struct VPod : ObjectOf<VPod> {
  static constexpr Kind kKind{kOwnApiVersion, "VPod", "vpods", true};

  struct Spec {
    std::optional<std::int32_t> vreplicas;
  } spec;
  VPodStatus status;
};

struct KafkaSource : ObjectOf<KafkaSource> {
  static constexpr Kind kKind{"sources.knative.dev/v1beta1", "KafkaSource", "kafkasources", true};

  struct Spec {
    std::optional<std::int32_t> consumers;
  } spec;
  struct Status : VPodStatus {
    std::optional<std::int32_t> maxAllowedVReplicas;
  } status;
};

struct ConsumerGroup : ObjectOf<ConsumerGroup> {
  static constexpr Kind kKind{"internal.kafka.eventing.knative.dev/v1alpha1", "ConsumerGroup", "consumergroups", true};

  struct Spec {
    std::optional<std::int32_t> replicas;
  } spec;
  VPodStatus status;
};

// A predicate or a priority.
struct VPodPlugin {
  Symbol name;
  std::uint64_t weight = 0;
  std::optional<Symbol> args;  // JSON text
  bool argsNotText = false;    // `args` is there, but is no string

  bool operator==(const VPodPlugin&) const = default;
};

// Either the two lists, or the name of the ConfigMap that holds them.
struct VPodPolicy {
  Symbol configMap;
  std::vector<VPodPlugin> predicates;
  std::vector<VPodPlugin> priorities;

  bool operator==(const VPodPolicy&) const = default;
};

enum class VPodAlgorithm : std::uint8_t { Current, Policy, MaxFillUp };
constexpr std::array<std::string_view, 3> namesOf(VPodAlgorithm) { return {"current", "policy", "maxfillup"}; }

// In the order in which a snapshot is searched for vpods.
enum class VPodKind : std::uint8_t { VPod, ConsumerGroup, KafkaSource };
constexpr std::array<std::string_view, 3> namesOf(VPodKind) { return {"VPod", "ConsumerGroup", "KafkaSource"}; }

// What the real controller gets from its code and its environment.
struct VPodScheduler : ObjectOf<VPodScheduler> {
  static constexpr Kind kKind{kOwnApiVersion, "VPodScheduler", "vpodschedulers", true};

  struct Spec {
    Symbol statefulSet;
    std::optional<std::int32_t> podCapacity;
    std::optional<VPodAlgorithm> algorithm;
    std::optional<VPodKind> vpodKind;
    std::optional<std::int32_t> minReplicas;
    bool restarted = false;
    std::optional<VPodPolicy> schedulerPolicy;
    std::optional<VPodPolicy> deschedulerPolicy;

    bool operator==(const Spec&) const = default;
  } spec;
};

// Settings given as flags. They outrank a VPodScheduler document.
struct VPodOverrides {
  Symbol ns;  // of the StatefulSet
  VPodScheduler::Spec spec;

  bool operator==(const VPodOverrides&) const = default;
};

}  // namespace ksched::api
