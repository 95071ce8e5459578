#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "api/pod.h"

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
  // Sorted hashes of all the template's values, those that we don't keep too: a new variable starts a rollout.
  SharedList<std::uint64_t> templateDigest;
};

// 2, or "25%".
struct CountOrPercent {
  std::int32_t value = 0;
  bool percent = false;

  bool operator==(const CountOrPercent&) const = default;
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

  ControllerSpec spec;
};

struct ReplicaSet : ObjectOf<ReplicaSet> {
  static constexpr Kind kKind{"apps/v1", "ReplicaSet", "replicasets", true};

  ControllerSpec spec;
};

struct Deployment : ObjectOf<Deployment> {
  static constexpr Kind kKind{"apps/v1", "Deployment", "deployments", true};

  struct Spec : ControllerSpec {
    UpdateStrategy strategy;
    bool paused = false;
  } spec;
};

struct StatefulSet : ObjectOf<StatefulSet> {
  static constexpr Kind kKind{"apps/v1", "StatefulSet", "statefulsets", true};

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

  JobSpec spec;
};

struct CronJob : ObjectOf<CronJob> {
  static constexpr Kind kKind{"batch/v1", "CronJob", "cronjobs", true};

  struct Spec {
    struct JobTemplate {
      JobSpec spec;
    } jobTemplate;
    bool suspend = false;
  } spec;
};

// Null for an object that controls no pods. A CronJob's is that of its Jobs.
const ControllerSpec* controllerSpecOf(const Object& object);
// The same spec, if the object is a Job or a CronJob.
const JobSpec* jobSpecOf(const Object& object);

}  // namespace ksched::api
