#include "actors/controllers/blueprint.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "actors/controllers/daemon_pods.h"
#include "actors/controllers/revision.h"
#include "api/symbol_map.h"
#include "api/well_known.h"
#include "apiserver/defaults.h"
#include "apiserver/injections.h"
#include "apiserver/label_keys.h"
#include "base/text.h"
#include "cluster/owner.h"

namespace ksched::controllers {
namespace {

Blueprint blueprintOfTemplate(const api::Object& workload, const api::PodTemplate& source) {
  Blueprint blueprint;
  api::Pod& pod = blueprint.pod;
  pod.metadata = {.ns = workload.metadata.ns,
                  .labels = source.metadata.labels,
                  .annotations = source.metadata.annotations,
                  .ownerReferences = std::vector{apiserver::controlledBy(workload)}};
  pod.spec = source.spec;
  pod.origin = workload.origin;
  pod.stored = false;
  return blueprint;
}

Blueprint blueprintOfPod(const api::Pod& original) {
  Blueprint blueprint{original};
  api::Pod& pod = blueprint.pod;
  pod.metadata.creationTimestamp.reset();
  pod.metadata.deletionTimestamp.reset();
  pod.spec.nodeName = {};
  pod.status = {};
  // Admission works these out again.
  pod.spec.priority.reset();
  pod.spec.preemptionPolicy = api::PreemptionPolicy::Unset;
  apiserver::avoidSecondMerge(pod);
  return blueprint;
}

// Mounts the pod's own claim of that template, and creates it unless it exists. Returns "", or the refusal.
std::string claimForOrdinal(apiserver::ApiServer& server, const api::VolumeClaimTemplate& source, api::Pod& pod) {
  api::PersistentVolumeClaim claim;
  claim.metadata = {.name = Symbol(concat(source.metadata.name, '-', pod.metadata.name)),
                    .ns = pod.metadata.ns,
                    .labels = source.metadata.labels,
                    .annotations = source.metadata.annotations};
  claim.spec = source.spec;
  claim.origin = pod.origin;
  claim.stored = false;
  std::vector<api::Volume>& volumes = pod.spec.volumes.edit();
  std::erase_if(volumes, [&](const api::Volume& volume) { return volume.name == source.metadata.name; });
  volumes.insert(volumes.begin(), {.name = source.metadata.name, .claimName = claim.metadata.name});
  if (server.cluster().get(claim.kind(), claim.key()) != nullptr) return "";
  return server.createClaim(std::move(claim));
}

}  // namespace

api::Pod Blueprint::podNumbered(std::int64_t number, Symbol name) const {
  api::Pod made = pod;
  made.metadata.name = name;
  if (!indexed) return made;
  api::Labels& labels = made.metadata.labels.edit();
  const bool ofStatefulSet = pod.metadata.controller()->kind == api::StatefulSet::kKind.name;
  labels[Symbol(ofStatefulSet ? "apps.kubernetes.io/pod-index" : "batch.kubernetes.io/job-completion-index")] =
      Symbol(concat(number));
  if (ofStatefulSet) labels[Symbol("statefulset.kubernetes.io/pod-name")] = name;
  return made;
}

Blueprint blueprintOf(const Cluster& cluster, const api::Object& object) {
  if (const auto* original = api::as<api::Pod>(&object)) return blueprintOfPod(*original);
  return blueprintOf(cluster, object,
                     object.stored ? presentRevision(cluster, object) : apiserver::newRevision(object));
}

Blueprint blueprintOf(const Cluster& cluster, const api::Object& workload, Symbol revision) {
  Blueprint blueprint = blueprintOfTemplate(workload, api::controllerSpecOf(workload)->podTemplate);
  api::Pod& pod = blueprint.pod;
  api::Labels& labels = pod.metadata.labels.edit();
  if (api::as<api::Deployment>(&workload) != nullptr) {
    labels[api::kTemplateHashLabel] = revision;
    api::OwnerReference& owner = pod.metadata.ownerReferences.edit().front();
    owner.kind = Symbol(api::ReplicaSet::kKind.name);
    owner.name = Symbol(concat(workload.metadata.name, '-', revision));
  } else if (const auto* set = api::as<api::StatefulSet>(&workload)) {
    labels[api::kRevisionLabel] = revision;
    blueprint.claims = set->spec.volumeClaimTemplates;
    blueprint.indexed = true;
  } else if (api::as<api::DaemonSet>(&workload) != nullptr) {
    labels[api::kRevisionLabel] = revision;
    addDaemonTolerations(pod.spec);
  } else if (const api::JobSpec* job = api::jobSpecOf(workload)) {
    apiserver::addJobLabels(workload, labels);
    blueprint.indexed = job->completionMode == "Indexed";
  }
  if (const api::Pod* model = newestStoredPod(cluster, asOwner(workload)))
    apiserver::addSidecarsOf(cluster, *model, pod.spec);
  return blueprint;
}

Blueprint blueprintOf(const api::CustomWorkload& workload, const api::CustomWorkload::Role& role, Symbol revision) {
  Blueprint blueprint = blueprintOfTemplate(workload, role.podTemplate);
  api::ObjectMeta& metadata = blueprint.pod.metadata;
  metadata.labels.edit()[api::kRevisionLabel] = revision;
  if (workload.guessed) metadata.annotations.edit()[apiserver::kGuessedAnnotation] = Symbol("true");
  return blueprint;
}

api::ObjectPtr replicaSetFor(const api::Deployment& deployment, const Blueprint& blueprint) {
  auto set = std::make_shared<api::ReplicaSet>();
  set->metadata = {.name = blueprint.pod.metadata.controller()->name,
                   .ns = deployment.metadata.ns,
                   .labels = blueprint.pod.metadata.labels,
                   .ownerReferences = std::vector{apiserver::controlledBy(deployment)}};
  set->origin = deployment.origin;
  set->stored = false;
  set->spec = static_cast<const api::ControllerSpec&>(deployment.spec);
  set->spec.podTemplate.metadata.labels = blueprint.pod.metadata.labels;
  if (set->spec.selector)
    set->spec.selector->matchLabels[api::kTemplateHashLabel] = blueprint.pod.labels().get(api::kTemplateHashLabel);
  return set;
}

std::string create(apiserver::ApiServer& server, const Blueprint& blueprint, api::Pod pod) {
  if (std::string refusal = apiserver::kubeletRefusal(server.cluster(), pod); !refusal.empty()) return refusal;
  for (auto source = blueprint.claims.rbegin(); source != blueprint.claims.rend(); ++source) {
    if (std::string refusal = claimForOrdinal(server, *source, pod); !refusal.empty()) return refusal;
  }
  return server.createPod(std::move(pod));
}

std::int64_t wantedPods(const api::Object& workload) {
  const api::JobSpec* job = api::jobSpecOf(workload);
  if (job == nullptr) return std::max(api::controllerSpecOf(workload)->replicas.value_or(1), 0);
  const auto* cron = api::as<api::CronJob>(&workload);
  const api::WorkloadStatus& status = api::statusOf(workload);
  const bool finished =
      std::ranges::any_of(*status.conditions, [](const api::Condition& end) { return end.status == "True"; });
  if (finished || job->suspend || (cron != nullptr && cron->spec.suspend)) return 0;
  const std::int32_t parallelism = std::max(job->parallelism.value_or(1), 0);
  // Without `completions`, the first success ends the Job.
  if (!job->completions) return status.succeeded > 0 ? 0 : parallelism;
  return std::clamp(*job->completions - status.succeeded, 0, parallelism);
}

}  // namespace ksched::controllers
