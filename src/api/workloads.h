#pragma once

#include <cstdint>
#include <optional>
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
};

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
  } spec;
};

struct StatefulSet : ObjectOf<StatefulSet> {
  static constexpr Kind kKind{"apps/v1", "StatefulSet", "statefulsets", true};

  struct Spec : ControllerSpec {
    std::vector<VolumeClaimTemplate> volumeClaimTemplates;
  } spec;
};

struct DaemonSet : ObjectOf<DaemonSet> {
  static constexpr Kind kKind{"apps/v1", "DaemonSet", "daemonsets", true};

  struct Spec : ControllerSpec {
  } spec;
};

struct JobSpec : ControllerSpec {
  std::optional<std::int32_t> parallelism;
  std::optional<std::int32_t> completions;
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
  } spec;
};

}  // namespace ksched::api
