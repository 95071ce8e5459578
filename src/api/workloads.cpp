#include "api/workloads.h"

#include "api/well_known.h"

namespace ksched::api {

const ControllerSpec* controllerSpecOf(const Object& object) {
  if (const auto* typed = as<Deployment>(&object)) return &typed->spec;
  if (const auto* typed = as<ReplicaSet>(&object)) return &typed->spec;
  if (const auto* typed = as<ReplicationController>(&object)) return &typed->spec;
  if (const auto* typed = as<StatefulSet>(&object)) return &typed->spec;
  if (const auto* typed = as<DaemonSet>(&object)) return &typed->spec;
  return jobSpecOf(object);
}

const WorkloadStatus& statusOf(const Object& workload) {
  static const WorkloadStatus kNone;
  if (const auto* typed = as<Deployment>(&workload)) return typed->status;
  if (const auto* typed = as<ReplicaSet>(&workload)) return typed->status;
  if (const auto* typed = as<ReplicationController>(&workload)) return typed->status;
  if (const auto* typed = as<StatefulSet>(&workload)) return typed->status;
  if (const auto* typed = as<Job>(&workload)) return typed->status;
  return kNone;
}

const Kind* workloadKindNamed(Symbol name) {
  for (const Kind* kind : {&Deployment::kKind, &ReplicaSet::kKind, &StatefulSet::kKind, &DaemonSet::kKind, &Job::kKind,
                           &CronJob::kKind, &ReplicationController::kKind}) {
    if (name == kind->name) return kind;
  }
  return nullptr;
}

ObjectPtr templateHolderOf(const Lookup& find, const Pod& pod) {
  const OwnerReference* owner = pod.metadata.controller();
  const Kind* kind = owner != nullptr && !owner->isCustom() ? workloadKindNamed(owner->kind) : nullptr;
  if (kind == nullptr) return nullptr;
  if (ObjectPtr holder = find(*kind, {pod.metadata.ns, owner->name})) return holder;
  const std::string suffix = concat('-', pod.labels().get(kTemplateHashLabel));
  const std::string_view name = owner->name.text();
  if (kind != &ReplicaSet::kKind || !name.ends_with(suffix)) return nullptr;
  return find(Deployment::kKind, {pod.metadata.ns, Symbol(name.substr(0, name.size() - suffix.size()))});
}

const JobSpec* jobSpecOf(const Object& object) {
  if (const auto* typed = as<Job>(&object)) return &typed->spec;
  if (const auto* typed = as<CronJob>(&object)) return &typed->spec.jobTemplate.spec;
  return nullptr;
}

}  // namespace ksched::api
