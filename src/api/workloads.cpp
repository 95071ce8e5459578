#include "api/workloads.h"

namespace ksched::api {

const ControllerSpec* controllerSpecOf(const Object& object) {
  if (const auto* typed = as<Deployment>(&object)) return &typed->spec;
  if (const auto* typed = as<ReplicaSet>(&object)) return &typed->spec;
  if (const auto* typed = as<ReplicationController>(&object)) return &typed->spec;
  if (const auto* typed = as<StatefulSet>(&object)) return &typed->spec;
  if (const auto* typed = as<DaemonSet>(&object)) return &typed->spec;
  return jobSpecOf(object);
}

const JobSpec* jobSpecOf(const Object& object) {
  if (const auto* typed = as<Job>(&object)) return &typed->spec;
  if (const auto* typed = as<CronJob>(&object)) return &typed->spec.jobTemplate.spec;
  return nullptr;
}

}  // namespace ksched::api
