#include "world/admission.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

#include "api/config.h"
#include "api/namespace.h"
#include "api/resource_claim.h"
#include "apiserver/defaults.h"
#include "apiserver/validation.h"
#include "base/phrases.h"

namespace ksched::world {
namespace {

// `kubectl apply` leaves alone what the kubelet and the controllers wrote on a node. A manifest that states what the
// node has to give is a what-if, and is believed.
api::ObjectPtr appliedOver(const api::Node& stored, const api::Node& manifest) {
  auto node = std::make_shared<api::Node>(stored);
  node->origin = manifest.origin;
  node->stored = false;
  for (const auto& [key, value] : manifest.labels()) node->metadata.labels.edit()[key] = value;
  for (const auto& [key, value] : *manifest.metadata.annotations) node->metadata.annotations.edit()[key] = value;
  if (!manifest.spec.taints.empty()) node->spec.taints = manifest.spec.taints;
  node->spec.unschedulable = node->spec.unschedulable || manifest.spec.unschedulable;
  if (!manifest.status.allocatable.empty()) node->status.allocatable = manifest.status.allocatable;
  return node;
}

// Applying a claim or a volume again keeps what it is bound to.
api::ObjectPtr reapplied(const api::ObjectPtr& manifest, const apiserver::Lookup& replaced) {
  if (const auto* node = api::as<api::Node>(replaced(manifest->kind(), manifest->key()))) {
    return appliedOver(*node, *api::as<api::Node>(apiserver::withDefaults(manifest)));
  }
  const bool keepsState = api::as<api::PersistentVolumeClaim>(manifest) != nullptr ||
                          api::as<api::ResourceClaim>(manifest) != nullptr ||
                          api::as<api::PersistentVolume>(manifest) != nullptr;
  const api::ObjectPtr before = keepsState ? replaced(manifest->kind(), manifest->key()) : nullptr;
  return before ? before : apiserver::withDefaults(manifest);
}

// A quota's status counts the pods that manifests replace, so the server starts with them and then deletes them.
std::vector<api::ObjectPtr> withReplacedPods(std::vector<api::ObjectPtr> objects, const api::Snapshot& snapshot) {
  std::copy_if(snapshot.replaced.begin(), snapshot.replaced.end(), std::back_inserter(objects),
               [](const api::ObjectPtr& object) { return api::as<api::Pod>(object) != nullptr; });
  return objects;
}

std::unique_ptr<controllers::Controller> makeController(controllers::Applied applied, apiserver::ApiServer& server,
                                                        controllers::Refusals& refusals,
                                                        const std::vector<const api::Node*>& nodes) {
  const api::Kind* kind = &applied.workload->kind();
  if (kind == &api::DaemonSet::kKind)
    return controllers::makeDaemonSetController(std::move(applied), server, refusals, nodes);
  if (kind == &api::StatefulSet::kKind)
    return controllers::makeStatefulSetController(std::move(applied), server, refusals);
  return controllers::makeReplicaController(std::move(applied), server, refusals);
}

}  // namespace

Admission::Admission(const api::Snapshot& snapshot, release::Release release, const WhatIf& whatIf)
    : release_(std::move(release)) {
  const apiserver::Lookup replaced = apiserver::lookupIn(snapshot.replaced);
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
  server_ =
      std::make_unique<apiserver::ApiServer>(withReplacedPods(given_, snapshot), release_, apiserver::lookupIn(given_));
  warnOfAbsentNamespaces();
  for (const api::ObjectPtr& object : snapshot.replaced) {
    if (const auto* pod = api::as<api::Pod>(object)) server_->deletePod(*pod);
  }
  createClaims();
  createGroups();
  createPods();
  admitted_ = server_->store.appliedTo(given_);
  server_->store.takeWrites();
  server_->store.readFrom(apiserver::lookupIn(admitted_));
  if (!whatIf.empty()) applyWhatIf(whatIf, admitted_, *server_);
  startControllers(snapshot, replaced);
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

void Admission::createGroups() {
  for (const api::ObjectPtr& object : given_) {
    const auto* group = api::as<api::NativePodGroup>(object);
    if (group != nullptr && !group->stored) server_->createGroup(*group);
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

void Admission::startControllers(const api::Snapshot& snapshot, const apiserver::Lookup& replaced) {
  const std::vector<api::ObjectPtr> objects = server_->store.appliedTo(admitted_);
  std::unordered_map<Symbol, std::vector<const api::Pod*>> podsIn;
  std::vector<const api::Node*> nodes;
  for (const api::ObjectPtr& object : objects) {
    if (const auto* pod = api::as<api::Pod>(object)) podsIn[pod->metadata.ns].push_back(pod);
    if (const auto* node = api::as<api::Node>(object)) nodes.push_back(node);
  }
  std::int64_t total = 0;
  std::vector<std::string> assumedChanged;
  for (const api::ObjectPtr& object : objects) {
    if (object->stored || api::controllerSpecOf(*object) == nullptr) continue;
    // A Deployment's own ReplicaSet makes no pods of its own.
    if (object->metadata.controller() != nullptr && api::as<api::ReplicaSet>(object) != nullptr) continue;
    apiserver::validateWorkload(*object, release_);
    const api::ObjectPtr before = replaced(object->kind(), object->key());
    controllers::Applied applied =
        controllers::compareToCluster(object, before.get(), podsIn[object->metadata.ns], release_);
    if (snapshot.saved && applied.change == controllers::TemplateChange::OtherFields &&
        before->origin.file != object->origin.file) {
      assumedChanged.push_back(describe(*object));
    }
    total += api::as<api::DaemonSet>(object) != nullptr ? std::ssize(nodes) : applied.replicas;
    if (total > kMostNewPods) {
      throw api::badField(
          *object, apiserver::countField(*object),
          concat("the manifests would make ", counted(total, "pod"), "; the limit is ", withCommas(kMostNewPods)));
    }
    controllers_.push_back(makeController(std::move(applied), *server_, refusals_, nodes));
    controllers_.back()->step();
  }
  if (assumedChanged.empty()) return;
  server_->warn(
      {"RolloutAssumed", "a saved snapshot has only part of each pod template, so these are taken to have changed: " +
                             someOf(assumedChanged)});
}

std::vector<apiserver::Write> Admission::step(const apiserver::Lookup& current) {
  if (controllers_.empty()) return {};
  server_->store.readFrom(current);
  for (const std::unique_ptr<controllers::Controller>& controller : controllers_) controller->step();
  return server_->store.takeWrites();
}

Warnings Admission::unfinished() const {
  Warnings waiting;
  for (const std::unique_ptr<controllers::Controller>& controller : controllers_) {
    const std::int64_t count = controller->podsToCome();
    if (count <= 0) continue;
    waiting.push_back({"PodsToCome", concat(describe(controller->workload()), " makes ", counted(count, "more pod"),
                                            " only once the earlier ones run")});
  }
  return waiting;
}

apiserver::ApiServer Admission::serverOver(const apiserver::Lookup& current) const {
  if (!server_) return {given_, release_, current};
  apiserver::ApiServer copy = *server_;
  copy.store.readFrom(current);
  return copy;
}

}  // namespace ksched::world
