#include "admit/admission.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "admit/defaults.h"
#include "admit/validation.h"
#include "api/config.h"
#include "api/namespace.h"
#include "api/resource_claim.h"

namespace ksched::admit {
namespace {

// The stored template has defaults that the manifest lacks, so the manifest need only be part of it.
bool keepsTemplate(const api::ControllerSpec& manifest, const api::ControllerSpec& stored,
                   const release::Release& release) {
  const auto normalized = [&](api::PodSpec spec) {
    editContainers(spec, [](api::Container& container) {
      for (api::ContainerPort& port : container.ports) port.protocol = port.protocolOrDefault();
    });
    for (api::Volume& volume : spec.volumes.edit()) {
      if (volume.ephemeral.isSet() && volume.ephemeral->spec.volumeMode == "Filesystem")
        volume.ephemeral.edit().spec.volumeMode = {};
    }
    applyDefaults(spec, release);
    return spec;
  };
  return normalized(manifest.podTemplate.spec) == normalized(stored.podTemplate.spec) &&
         manifest.podTemplate.metadata.labels == stored.podTemplate.metadata.labels &&
         std::includes(stored.templateDigest.begin(), stored.templateDigest.end(), manifest.templateDigest.begin(),
                       manifest.templateDigest.end());
}

bool replacesItsPods(const api::Object& workload) {
  if (const auto* deployment = api::as<api::Deployment>(&workload)) return !deployment->spec.paused;
  return api::as<api::StatefulSet>(&workload) != nullptr || api::as<api::DaemonSet>(&workload) != nullptr;
}

// Applying a claim or a volume again keeps what it is bound to.
api::ObjectPtr reapplied(const api::ObjectPtr& manifest, const Lookup& replaced) {
  const bool keepsState = api::as<api::PersistentVolumeClaim>(manifest) != nullptr ||
                          api::as<api::ResourceClaim>(manifest) != nullptr ||
                          api::as<api::PersistentVolume>(manifest) != nullptr;
  const api::ObjectPtr before = keepsState ? replaced(manifest->kind(), manifest->key()) : nullptr;
  return before ? before : withDefaults(manifest);
}

}  // namespace

Admission::Admission(const api::Snapshot& snapshot, release::Release release, const WhatIf& whatIf)
    : release_(std::move(release)) {
  const Lookup replaced = lookupIn(snapshot.replaced);
  bool hasManifests = false;
  given_.reserve(snapshot.objects.size());
  for (const api::ObjectPtr& object : snapshot.objects) {
    if (api::as<api::SchedulerConfig>(object) != nullptr) continue;
    given_.push_back(object->stored ? object : reapplied(object, replaced));
    hasManifests = hasManifests || !object->stored;
  }
  proposesChange_ = hasManifests || whatIf.displaces();
  if (!hasManifests && whatIf.empty()) {
    admitted_ = given_;
    return;
  }
  server_ = std::make_unique<ApiServer>(given_, release_, lookupIn(given_));
  warnOfAbsentNamespaces();
  createClaims();
  createPods();
  admitted_ = server_->store.appliedTo(given_);
  server_->store.takeWrites();
  server_->store.readFrom(lookupIn(admitted_));
  if (!whatIf.empty()) applyWhatIf(whatIf, admitted_, *server_);
  startControllers(replaced);
  admitted_ = server_->store.appliedTo(admitted_);
  server_->store.takeWrites();
}

void Admission::warnOfAbsentNamespaces() {
  const auto isStoredNamespace = [](const auto& one) { return one->stored && api::as<api::Namespace>(one) != nullptr; };
  if (std::none_of(given_.begin(), given_.end(), isStoredNamespace)) return;
  for (const api::ObjectPtr& object : given_) {
    const Symbol ns = object->metadata.ns;
    if (object->stored || ns.empty() || server_->store.find<api::Namespace>({{}, ns}) != nullptr) continue;
    if (api::as<api::Pod>(object) == nullptr && api::controllerSpecOf(*object) == nullptr) continue;
    server_->warn({"MissingNamespace", concat("namespace ", ns, " does not exist; it is taken to be created first")});
  }
}

void Admission::createClaims() {
  for (const api::ObjectPtr& object : given_) {
    const auto* claim = api::as<api::PersistentVolumeClaim>(object);
    if (claim == nullptr || claim->stored) continue;
    const std::string refusal = server_->createClaim(*claim);
    if (refusal.empty()) continue;
    server_->warn({"ClaimRefused", refusal});
    server_->store.remove(*claim);
  }
}

void Admission::createPods() {
  for (const api::ObjectPtr& object : given_) {
    const auto* pod = api::as<api::Pod>(object);
    if (pod == nullptr || pod->stored) continue;
    std::string refusal = server_->createPod(*pod);
    if (refusal.empty()) continue;
    refusals_[pod->key()] = {std::static_pointer_cast<const api::Pod>(object), std::move(refusal)};
    server_->store.remove(*pod);
  }
}

Applied Admission::prepare(const api::ObjectPtr& workload, const api::Object* before,
                           const std::vector<const api::Pod*>& nearby) const {
  std::vector<const api::Pod*> pods;
  std::copy_if(nearby.begin(), nearby.end(), std::back_inserter(pods),
               [&](const api::Pod* pod) { return !pod->ended() && controls(*workload, *pod); });
  std::sort(pods.begin(), pods.end(), [](const api::Pod* a, const api::Pod* b) { return api::arrivesBefore(*a, *b); });

  const api::ControllerSpec& spec = *api::controllerSpecOf(*workload);
  Applied applied{.workload = workload, .replicas = wantedPods(*workload)};
  for (const api::Pod* pod : pods) applied.pods.push_back(pod->key());
  // Without the stored workload we cannot tell, and a rollout is the harder test.
  const bool hasStoredPods = !pods.empty() && pods.front()->stored;
  applied.newTemplate =
      replacesItsPods(*workload) &&
      (before != nullptr ? !keepsTemplate(spec, *api::controllerSpecOf(*before), release_) : hasStoredPods);
  if (!spec.replicas && api::jobSpecOf(*workload) == nullptr) {  // left to an autoscaler
    if (before != nullptr) {
      applied.replicas = wantedPods(*before);
    } else if (hasStoredPods) {
      applied.replicas =
          std::count_if(pods.begin(), pods.end(), [](const api::Pod* pod) { return !pod->terminating(); });
    }
  }
  const auto* deployment = api::as<api::Deployment>(workload);
  const bool paused = deployment != nullptr && deployment->spec.paused;
  if (paused && before == nullptr) applied.replicas = std::ssize(pods);
  applied.blueprint = blueprintOf(paused && before != nullptr ? *before : *workload,
                                  applied.newTemplate || pods.empty() ? nullptr : pods.back());
  return applied;
}

void Admission::startControllers(const Lookup& replaced) {
  const std::vector<api::ObjectPtr> objects = server_->store.appliedTo(admitted_);
  std::unordered_map<Symbol, std::vector<const api::Pod*>> podsIn;
  std::vector<const api::Node*> nodes;
  for (const api::ObjectPtr& object : objects) {
    if (const auto* pod = api::as<api::Pod>(object)) podsIn[pod->metadata.ns].push_back(pod);
    if (const auto* node = api::as<api::Node>(object)) nodes.push_back(node);
  }
  std::int64_t total = 0;
  for (const api::ObjectPtr& object : objects) {
    if (object->stored || api::controllerSpecOf(*object) == nullptr) continue;
    // A Deployment's own ReplicaSet makes no pods of its own.
    if (object->metadata.controller() != nullptr && api::as<api::ReplicaSet>(object) != nullptr) continue;
    validateWorkload(*object);
    Applied applied = prepare(object, replaced(object->kind(), object->key()).get(), podsIn[object->metadata.ns]);
    const bool daemons = api::as<api::DaemonSet>(object) != nullptr;
    total += daemons ? std::ssize(nodes) : applied.replicas;
    if (total > kMostNewPods) {
      throw api::badField(
          *object, api::jobSpecOf(*object) != nullptr ? "spec.parallelism" : "spec.replicas",
          concat("the manifests would make ", counted(total, "pod"), "; the limit is ", withCommas(kMostNewPods)));
    }
    if (daemons) {
      controllers_.push_back(makeDaemonSetController(std::move(applied), *server_, refusals_, nodes));
    } else if (api::as<api::StatefulSet>(object) != nullptr) {
      controllers_.push_back(makeStatefulSetController(std::move(applied), *server_, refusals_));
    } else {
      controllers_.push_back(makeReplicaController(std::move(applied), *server_, refusals_));
    }
    controllers_.back()->step();
  }
}

std::vector<Write> Admission::step(const Lookup& current) {
  if (controllers_.empty()) return {};
  server_->store.readFrom(current);
  for (const std::unique_ptr<Controller>& controller : controllers_) controller->step();
  return server_->store.takeWrites();
}

Warnings Admission::unfinished() const {
  Warnings waiting;
  for (const std::unique_ptr<Controller>& controller : controllers_) {
    const std::int64_t count = controller->podsToCome();
    if (count <= 0) continue;
    waiting.push_back({"PodsToCome", concat(describe(controller->workload()), " makes ", counted(count, "more pod"),
                                            " only once the earlier ones run")});
  }
  return waiting;
}

ApiServer Admission::serverOver(const Lookup& current) const {
  if (!server_) return {given_, release_, current};
  ApiServer copy = *server_;
  copy.store.readFrom(current);
  return copy;
}

}  // namespace ksched::admit
