#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "api/count_or_percent.h"
#include "api/lookup.h"
#include "api/many_kinds.h"
#include "api/pod.h"
#include "base/symbol.h"

namespace ksched::api {

struct PodTemplate {
  ObjectMeta metadata;
  PodSpec spec;

  bool operator==(const PodTemplate&) const = default;
};

// What every controller of pods has in its spec.
struct ControllerSpec {
  std::optional<std::int32_t> replicas;
  std::optional<LabelSelector> selector;  // a ReplicationController's plain map is read into matchLabels
  PodTemplate podTemplate;                // `template`
  // What we do not keep of the template, as a new variable starts a rollout too: a hash of its spec, and then one of
  // each annotation.
  std::vector<Symbol> templateDigest;
};

struct WorkloadStatus {
  SharedList<Condition> conditions;  // only ReplicaFailure, and a Job's Complete and Failed
  Symbol updateRevision;             // of a StatefulSet
  std::int32_t succeeded = 0;        // of a Job
};

enum class UpdateType : std::uint8_t { Unset, RollingUpdate, Recreate, OnDelete };
constexpr std::array<std::string_view, 4> namesOf(UpdateType) { return {"", "RollingUpdate", "Recreate", "OnDelete"}; }

// `strategy` or `updateStrategy`, with the fields of its `rollingUpdate`.
struct UpdateStrategy {
  UpdateType type = UpdateType::Unset;
  std::optional<CountOrPercent> maxSurge;
  std::optional<CountOrPercent> maxUnavailable;
  std::int32_t partition = 0;
};

enum class PodManagement : std::uint8_t { Unset, OrderedReady, Parallel };
constexpr std::array<std::string_view, 3> namesOf(PodManagement) { return {"", "OrderedReady", "Parallel"}; }

struct ReplicationController : ObjectOf<ReplicationController> {
  static constexpr Kind kKind{"v1", "ReplicationController", "replicationcontrollers", true};
  WorkloadStatus status;

  ControllerSpec spec;
};

struct ReplicaSet : ObjectOf<ReplicaSet> {
  static constexpr Kind kKind{"apps/v1", "ReplicaSet", "replicasets", true};
  WorkloadStatus status;

  ControllerSpec spec;
};

struct Deployment : ObjectOf<Deployment> {
  static constexpr Kind kKind{"apps/v1", "Deployment", "deployments", true};
  WorkloadStatus status;

  struct Spec : ControllerSpec {
    UpdateStrategy strategy;
    bool paused = false;
  } spec;
};

struct StatefulSet : ObjectOf<StatefulSet> {
  static constexpr Kind kKind{"apps/v1", "StatefulSet", "statefulsets", true};
  WorkloadStatus status;

  struct Spec : ControllerSpec {
    std::vector<VolumeClaimTemplate> volumeClaimTemplates;
    UpdateStrategy updateStrategy;
    PodManagement podManagementPolicy = PodManagement::Unset;
    std::int32_t firstOrdinal = 0;  // ordinals.start
  } spec;
};

struct DaemonSet : ObjectOf<DaemonSet> {
  static constexpr Kind kKind{"apps/v1", "DaemonSet", "daemonsets", true};

  struct Spec : ControllerSpec {
    UpdateStrategy updateStrategy;
  } spec;
};

struct JobSpec : ControllerSpec {
  std::optional<std::int32_t> parallelism;
  std::optional<std::int32_t> completions;
  Symbol completionMode;
  bool suspend = false;
};

struct Job : ObjectOf<Job> {
  static constexpr Kind kKind{"batch/v1", "Job", "jobs", true};
  WorkloadStatus status;

  JobSpec spec;
};

enum class Concurrency : std::uint8_t { Unset, Allow, Forbid, Replace };
constexpr std::array<std::string_view, 4> namesOf(Concurrency) { return {"", "Allow", "Forbid", "Replace"}; }

struct CronJob : ObjectOf<CronJob> {
  static constexpr Kind kKind{"batch/v1", "CronJob", "cronjobs", true};

  struct Spec {
    struct JobTemplate {
      JobSpec spec;
    } jobTemplate;
    bool suspend = false;
    Concurrency concurrencyPolicy = Concurrency::Unset;
  } spec;
};

struct HorizontalPodAutoscaler : ObjectOf<HorizontalPodAutoscaler> {
  static constexpr Kind kKind{"autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers", true};

  Symbol targetKind;  // of scaleTargetRef
  Symbol targetName;
  std::int32_t minReplicas = 1;
  std::int32_t maxReplicas = 0;
};

// The manifest of a custom resource whose controller will make pods.
struct CustomWorkload : ObjectOfManyKinds<CustomWorkload> {
  struct Role {
    Symbol name;
    std::int32_t replicas = 1;
    PodTemplate podTemplate;
    bool statesCount = true;
    std::vector<Symbol> templateDigest;  // as a ControllerSpec's
  };

  std::vector<Role> roles;    // none if it states only resources
  bool guessed = false;       // its kind is none that we know, so the count is the least that it could be
  bool surges = false;        // new pods start before the old ones go
  UpdateStrategy strategy;    // if it surges
  bool keepsOldPods = false;  // all of them, until all the new ones run
};

// Null for an object that controls no pods. A CronJob's is that of its Jobs.
const ControllerSpec* controllerSpecOf(const Object& object);
// The same spec, if the object is a Job or a CronJob.
const JobSpec* jobSpecOf(const Object& object);
// Empty for any other object.
const WorkloadStatus& statusOf(const Object& workload);
// The built-in kind of workload of that name, or null.
const Kind* workloadKindNamed(Symbol name);
// The object that holds the template of the pod's own revision, as far as `find` has it.
ObjectPtr templateHolderOf(const Lookup& find, const Pod& pod);

}  // namespace ksched::api
