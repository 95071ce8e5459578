#include "actors/controllers/rollout.h"

#include <algorithm>

#include "api/field_error.h"
#include "api/workloads.h"
#include "apiserver/defaults.h"
#include "apiserver/validation.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/filed_by.h"
#include "cluster/pod_order.h"

namespace ksched::controllers {
namespace {

const Symbol kRoleAnnotation{"kschedctl/role"};

Symbol markerName(const Owner& owner, Symbol furtherRole = {}) {
  return Symbol(concat(owner.custom ? "custom " : "", owner.kind, '/', owner.key.name, '/', furtherRole));
}

// A StatefulSet's pods must have its name, so any other workload of that name yields, and so on down the list.
std::string stemOf(const Cluster& cluster, const api::Object& workload) {
  for (const api::Kind* kind : {&api::StatefulSet::kKind, &api::Deployment::kKind, &api::DaemonSet::kKind,
                                &api::Job::kKind, &api::CronJob::kKind}) {
    if (kind == &workload.kind()) break;
    if (cluster.get(*kind, workload.key())) return concat(workload.metadata.name, '-', lowerCase(workload.kind().name));
  }
  return workload.metadata.name.str();
}

Rollout markerFor(const Cluster& cluster, const api::ObjectPtr& workload) {
  Rollout rollout;
  rollout.workload = workload;
  rollout.owner = asOwner(*workload);
  rollout.metadata = {.name = markerName(rollout.owner), .ns = workload->metadata.ns};
  rollout.origin = workload->origin;
  rollout.stem = stemOf(cluster, *workload);
  return rollout;
}

Symbol targetOf(const api::HorizontalPodAutoscaler& hpa) { return hpa.targetName; }

// An HPA leaves a workload alone that was scaled to zero.
std::int64_t withinHpaRange(const Cluster& cluster, const Owner& owner, std::int64_t replicas, HpaAim aim) {
  for (const auto* hpa : cluster.index<FiledBy<api::HorizontalPodAutoscaler, targetOf>>().under(owner.key)) {
    if (replicas == 0 || hpa->targetKind != owner.kind) continue;
    if (hpa->minReplicas < 0) throw api::badField(*hpa, "spec.minReplicas", "must not be negative");
    const std::int64_t most = std::max(hpa->minReplicas, hpa->maxReplicas);
    return aim == HpaAim::Max ? most : std::clamp<std::int64_t>(replicas, hpa->minReplicas, most);
  }
  return replicas;
}

bool isPaused(const api::Object& workload) {
  const auto* deployment = api::as<api::Deployment>(&workload);
  return deployment != nullptr && deployment->spec.paused;
}

bool replacesItsPods(const api::Object& workload) {
  return !isPaused(workload) &&
         contains(std::array{&api::Deployment::kKind, &api::StatefulSet::kKind, &api::DaemonSet::kKind},
                  &workload.kind());
}

std::int64_t replicasAfter(const Cluster& cluster, const api::Object& workload, const api::Object* before) {
  const std::vector<PodId> pods = podsOf(cluster, asOwner(workload));
  // A paused Deployment scales the ReplicaSet that it has, but makes none.
  if (isPaused(workload) && before == nullptr) return std::ssize(pods);
  const bool leftToAutoscaler = !api::controllerSpecOf(workload)->replicas && api::jobSpecOf(workload) == nullptr;
  if (leftToAutoscaler && before != nullptr) return wantedPods(*before);
  if (leftToAutoscaler && !pods.empty())
    return std::ranges::count_if(pods, [&](PodId pod) { return !cluster.pod(pod).terminating(); });
  return wantedPods(workload);
}

template <class Workload>
Symbol controllerNameOf(const Workload& workload) {
  return workload.metadata.controller() != nullptr ? workload.metadata.controller()->name : Symbol();
}

// An operator may give any name to the workloads that it makes.
template <class... Workloads>
void addPodsBelow(const Cluster& cluster, const Owner& custom, std::vector<PodId>& pods) {
  const auto add = [&](const auto& workloads) {
    for (const api::Object* one : workloads)
      std::ranges::copy(podsOf(cluster, asOwner(*one)), std::back_inserter(pods));
  };
  (add(cluster.index<FiledBy<Workloads, controllerNameOf<Workloads>>>().under(custom.key)), ...);
}

// Whether it is the custom workload's, be it through a Job or a StatefulSet.
bool descendsFrom(const Cluster& cluster, const api::Pod& pod, const Owner& custom) {
  const Owner owner = ownerOf(cluster, pod);
  const api::ObjectPtr between = owner.isPod() ? nullptr : objectOf(cluster, owner);
  const api::OwnerReference* above = between ? between->metadata.controller() : nullptr;
  return owner == custom || (above != nullptr && above->kind == custom.kind && above->name == custom.key.name);
}

std::vector<Rollout> rolloutsOfCustom(const Cluster& cluster, const api::ObjectPtr& object, HpaAim hpa) {
  const auto& workload = static_cast<const api::CustomWorkload&>(*object);
  std::vector<Rollout> all;
  for (const api::CustomWorkload::Role& role : workload.roles) {
    Rollout& rollout = all.emplace_back(markerFor(cluster, object));
    rollout.isFurtherRole = all.size() > 1;
    if (rollout.isFurtherRole) rollout.metadata.name = markerName(rollout.owner, Symbol(concat(all.size())));
    if (!role.name.empty()) rollout.stem += concat('-', role.name);
    const auto isRunning = [&](PodId pod) { return !cluster.pod(pod).terminating(); };
    const std::int64_t kept =
        role.statesCount || workload.roles.size() > 1 ? 0 : std::ranges::count_if(rollout.pods(cluster), isRunning);
    rollout.replicas = withinHpaRange(cluster, rollout.owner, kept > 0 ? kept : role.replicas, hpa);
    rollout.blueprint = blueprintOf(workload, role, apiserver::newRevision(workload));
    rollout.blueprint.pod.metadata.annotations.edit()[kRoleAnnotation] = rollout.metadata.name;
    // The stored custom resource is not read, but a ReplicaSet below it shows its template.
    const api::Pod* newest = newestStoredPod(cluster, rollout.owner);
    const api::PodTemplate* running =
        newest != nullptr && workload.roles.size() == 1 ? templateOf(cluster, *newest) : nullptr;
    const auto* set = running != nullptr && workload.surges ? cluster.controllerOf<api::ReplicaSet>(*newest) : nullptr;
    rollout.rolls = running == nullptr ||
                    !sameTemplate({.podTemplate = {running->metadata, role.podTemplate.spec},
                                   .templateDigest = role.templateDigest},
                                  {.podTemplate = *running,
                                   .templateDigest = set != nullptr ? set->spec.templateDigest : std::vector<Symbol>()},
                                  cluster.release());
  }
  return all;
}

}  // namespace

bool Rollout::covers(const Cluster& cluster, const api::Pod& pod) const {
  if (!owner.custom) return ownerOf(cluster, pod) == owner;
  const Symbol role = pod.metadata.annotations->get(kRoleAnnotation);
  return role.empty() ? !isFurtherRole && descendsFrom(cluster, pod, owner) : role == metadata.name;
}

std::vector<PodId> Rollout::pods(const Cluster& cluster) const {
  if (!owner.custom) return podsOf(cluster, owner);
  std::vector<PodId> found = podsOf(cluster, owner);
  addPodsBelow<api::StatefulSet, api::Job, api::Deployment, api::DaemonSet>(cluster, owner, found);
  sortUnique(found);
  std::erase_if(found, [&](PodId pod) { return cluster.pod(pod).ended() || !covers(cluster, cluster.pod(pod)); });
  sortByArrival(cluster, found);
  return found;
}

std::vector<Rollout> rolloutsOf(const Cluster& cluster, const api::ObjectPtr& workload, const api::Object* before,
                                RolloutOptions options) {
  const api::ControllerSpec* spec = api::controllerSpecOf(*workload);
  if (spec == nullptr) return rolloutsOfCustom(cluster, workload, options.hpa);
  Rollout rollout = markerFor(cluster, workload);
  rollout.replicas = withinHpaRange(cluster, rollout.owner, replicasAfter(cluster, *workload, before), options.hpa);

  // Without the stored workload, a rollout is the harder test.
  const bool same = before != nullptr && !options.assumesNewTemplate &&
                    sameTemplate(*spec, *api::controllerSpecOf(*before), cluster.release());
  if (same && !options.resumes && rollout.replicas == wantedPods(*before) && isPaused(*workload) == isPaused(*before))
    return {};
  rollout.rolls = replacesItsPods(*workload) && (!same || options.resumes || isPaused(*before));
  if (before != nullptr && (same || isPaused(*workload))) {
    rollout.blueprint = blueprintOf(cluster, *before, presentRevision(cluster, *before));
    rollout.blueprint.pod.origin = workload->origin;
  } else {
    rollout.blueprint = blueprintOf(cluster, *workload,
                                    (options.assumesNewTemplate ? freshRevision : nextRevision)(cluster, *workload));
    if (before != nullptr) rollout.earlier = blueprintOf(cluster, *before, presentRevision(cluster, *before));
  }
  return {std::move(rollout)};
}

const Rollout* rolloutOf(const Cluster& cluster, const Owner& owner) {
  return cluster.find<Rollout>(owner.key.ns, markerName(owner));
}

void resume(Cluster& cluster, const api::ObjectPtr& workload) {
  // A stored CronJob's pods are those of its Jobs.
  if (isRollingOut(cluster, asOwner(*workload)) || api::controllerSpecOf(*workload) == nullptr ||
      api::as<api::CronJob>(workload) != nullptr)
    return;
  for (Rollout& rollout : rolloutsOf(cluster, workload, workload.get(), {.resumes = true})) {
    if (rollout.replicas > kMostNewPods) {
      throw api::badField(
          *workload, apiserver::countField(*workload),
          concat("it asks for ", counted(rollout.replicas, "pod"), "; the limit is ", withCommas(kMostNewPods)));
    }
    cluster.apply(put(std::move(rollout)));
  }
}

std::vector<const apiserver::Refusal*> refusalsOf(const Cluster& cluster, const Owner& owner) {
  std::vector<const apiserver::Refusal*> refusals = cluster.namedAfter<apiserver::Refusal>(owner.key);
  std::erase_if(refusals, [&](const apiserver::Refusal* one) { return ownerOf(cluster, *one->pod) != owner; });
  return refusals;
}

}  // namespace ksched::controllers
