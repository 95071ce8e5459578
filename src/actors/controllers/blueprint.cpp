#include "actors/controllers/blueprint.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "actors/controllers/daemon_pods.h"
#include "api/well_known.h"
#include "apiserver/defaults.h"
#include "apiserver/label_keys.h"

namespace ksched::controllers {
namespace {

const Symbol kRevisionLabel{"controller-revision-hash"};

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
  if (server.store.find<api::PersistentVolumeClaim>(claim.key()) != nullptr) return "";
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

Blueprint blueprintOf(const api::Object& object, const api::Pod* sibling) {
  if (const auto* original = api::as<api::Pod>(&object)) return blueprintOfPod(*original);
  const api::ControllerSpec& spec = *api::controllerSpecOf(object);
  Blueprint blueprint;
  api::Pod& pod = blueprint.pod;
  pod.metadata = {.ns = object.metadata.ns,
                  .labels = spec.podTemplate.metadata.labels,
                  .annotations = spec.podTemplate.metadata.annotations};
  pod.spec = spec.podTemplate.spec;
  pod.origin = object.origin;
  pod.stored = false;
  api::OwnerReference owner = apiserver::controlledBy(object);
  api::Labels& labels = pod.metadata.labels.edit();
  const auto setRevision = [&](Symbol label) {
    return labels[label] = sibling != nullptr ? sibling->labels().get(label) : apiserver::newRevision(object);
  };

  if (api::as<api::Deployment>(&object) != nullptr) {
    owner.kind = Symbol(api::ReplicaSet::kKind.name);
    owner.name = Symbol(concat(object.metadata.name, '-', setRevision(api::kTemplateHashLabel)));
  } else if (const auto* set = api::as<api::StatefulSet>(&object)) {
    setRevision(kRevisionLabel);
    blueprint.claims = set->spec.volumeClaimTemplates;
    blueprint.indexed = true;
  } else if (api::as<api::DaemonSet>(&object) != nullptr) {
    setRevision(kRevisionLabel);
    addDaemonTolerations(pod.spec);
  } else if (const api::JobSpec* job = api::jobSpecOf(object)) {
    apiserver::addJobLabels(object, labels);
    blueprint.indexed = job->completionMode == "Indexed";
  }
  pod.metadata.ownerReferences = std::vector{owner};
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
  for (auto source = blueprint.claims.rbegin(); source != blueprint.claims.rend(); ++source) {
    if (std::string refusal = claimForOrdinal(server, *source, pod); !refusal.empty()) return refusal;
  }
  return server.createPod(std::move(pod));
}

bool controls(const api::Object& workload, const api::Pod& pod) {
  const api::OwnerReference* owner = pod.metadata.controller();
  if (owner == nullptr || pod.metadata.ns != workload.metadata.ns) return false;
  if (api::as<api::Deployment>(&workload) == nullptr) {
    return owner->is(workload.kind()) && owner->name == workload.metadata.name;
  }
  return owner->is(api::ReplicaSet::kKind) && owner->name.text().starts_with(workload.metadata.name.text()) &&
         owner->name == concat(workload.metadata.name, '-', pod.labels().get(api::kTemplateHashLabel));
}

std::int64_t wantedPods(const api::Object& workload) {
  const api::JobSpec* job = api::jobSpecOf(workload);
  if (job == nullptr) return api::controllerSpecOf(workload)->replicas.value_or(1);
  const auto* cron = api::as<api::CronJob>(&workload);
  if (job->suspend || (cron != nullptr && cron->spec.suspend)) return 0;
  const std::int32_t parallelism = job->parallelism.value_or(1);
  return std::min(parallelism, job->completions.value_or(parallelism));
}

}  // namespace ksched::controllers
