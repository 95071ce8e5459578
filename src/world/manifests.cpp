#include "world/manifests.h"

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>

#include "api/config.h"
#include "api/gangs.h"
#include "api/lookup.h"
#include "api/node.h"
#include "api/pod.h"
#include "api/resource_claim.h"
#include "api/service.h"
#include "api/storage.h"
#include "api/taint.h"
#include "api/workloads.h"
#include "apiserver/defaults.h"
#include "apiserver/validation.h"
#include "base/lists.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "cluster/owner.h"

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
  if (manifest.statesTaints) node->spec.taints = manifest.spec.taints;
  if (manifest.statesCordon) node->spec.unschedulable = manifest.spec.unschedulable;
  if (stored.spec.unschedulable && !node->spec.unschedulable) std::erase(node->spec.taints.edit(), api::cordonTaint());
  if (!manifest.status.allocatable.empty()) node->status.allocatable = manifest.status.allocatable;
  return node;
}

// Applying a claim or a volume again keeps what it is bound to.
bool keepsState(const api::Object& object) {
  return contains(
      std::array{&api::PersistentVolumeClaim::kKind, &api::ResourceClaim::kKind, &api::PersistentVolume::kKind},
      &object.kind());
}

bool needsAdmission(const api::Object& object) {
  return makesPods(object) || &object.kind() == &api::PersistentVolumeClaim::kKind ||
         &object.kind() == &api::NativePodGroup::kKind;
}

// It stays the owner of what it had, and a Job that has ended does not start again.
api::ObjectPtr inPlaceOf(const api::Object& before, const api::Object& manifest) {
  const std::shared_ptr<api::Object> next = manifest.clone();
  next->metadata.uid = before.metadata.uid;
  if (const auto* job = api::as<api::Job>(&before); job != nullptr && stayOf(manifest) == Stay::Lasting)
    static_cast<api::Job&>(*next).status = job->status;
  return next;
}

}  // namespace

bool isManifest(const api::Object& object) {
  return !object.stored && object.kind().apiVersion != api::kOwnApiVersion &&
         api::as<api::SchedulerConfig>(&object) == nullptr;
}

bool makesPods(const api::Object& object) {
  return api::as<api::Pod>(&object) != nullptr || api::controllerSpecOf(object) != nullptr ||
         dynamic_cast<const api::CustomWorkload*>(&object) != nullptr;
}

Stay stayOf(const api::Object& manifest) {
  static const Symbol kHook("helm.sh/hook");
  const bool ends = api::as<api::Pod>(&manifest) != nullptr || api::jobSpecOf(manifest) != nullptr;
  if (!manifest.metadata.annotations->contains(kHook))
    return api::as<api::CronJob>(&manifest) != nullptr ? Stay::Beside : Stay::Lasting;
  Stay stay = Stay::Never;
  for (const std::string_view typed : split(manifest.metadata.annotations->get(kHook).text(), ",")) {
    const std::string_view event = trimmed(typed);
    if (event == "post-install" || event == "post-upgrade") return ends ? Stay::Beside : Stay::Lasting;
    if (event == "pre-install" || event == "pre-upgrade") stay = ends ? Stay::Before : Stay::Lasting;
  }
  return stay;
}

std::vector<api::ObjectPtr> initialObjectsOf(const api::Snapshot& snapshot) {
  const api::Lookup replaced = api::lookupIn(snapshot.replaced);
  std::vector<api::ObjectPtr> objects;
  objects.reserve(snapshot.objects.size());
  for (const api::ObjectPtr& object : snapshot.objects) {
    if (api::as<api::SchedulerConfig>(object) != nullptr) continue;
    if (object->stored) {
      objects.push_back(object);
      continue;
    }
    const api::ObjectPtr before = replaced(object->kind(), object->key());
    if (needsAdmission(*object) || stayOf(*object) == Stay::Never || (before && keepsState(*object))) {
      if (before) objects.push_back(before);
    } else if (const auto* node = api::as<api::Node>(before)) {
      objects.push_back(appliedOver(*node, *api::as<api::Node>(apiserver::withDefaults(object))));
    } else {
      objects.push_back(apiserver::withDefaults(object));
    }
  }
  return objects;
}

api::ObjectPtr applyManifest(apiserver::ApiServer& server, const api::ObjectPtr& manifest) {
  Cluster& cluster = server.cluster();
  api::ObjectPtr before = cluster.get(manifest->kind(), manifest->key());
  if (!needsAdmission(*manifest) || (before && keepsState(*manifest))) return before;
  const api::ObjectPtr object = apiserver::withDefaults(manifest);
  if (const auto* claim = api::as<api::PersistentVolumeClaim>(object)) {
    if (const std::string refusal = server.createClaim(*claim); !refusal.empty())
      server.warn({"ClaimRefused", refusal});
  } else if (const auto* group = api::as<api::NativePodGroup>(object)) {
    server.createGroup(*group);
  } else if (const auto* pod = api::as<api::Pod>(object)) {
    if (before) server.deletePod(*api::as<api::Pod>(before));
    // A cluster that is written by hand states where its pods run, and is believed.
    const NodeId any = cluster.nodeCount() > 0 ? cluster.nodeOrder()[0] : NodeId();
    const bool joinsDump = any && cluster.node(any).stored && cluster.node(any).origin.file != pod->origin.file;
    const std::string refusal = joinsDump ? apiserver::kubeletRefusal(cluster, *pod) : "";
    server.noteRefusal(*pod, refusal.empty() ? server.createPod(*pod) : refusal);
  } else {
    if (api::controllerSpecOf(*object) != nullptr) apiserver::validateWorkload(*object, cluster.release());
    cluster.apply(Put{before ? inPlaceOf(*before, *object) : object});
  }
  return cluster.get(manifest->kind(), manifest->key());
}

void prune(apiserver::ApiServer& server, const std::vector<api::ObjectPtr>& manifests,
           const api::LabelSelector& selector) {
  Cluster& cluster = server.cluster();
  const api::Lookup kept = api::lookupIn(manifests);
  std::unordered_set<Symbol> namespaces;
  for (const api::ObjectPtr& manifest : manifests) namespaces.insert(manifest->metadata.ns);
  for (const api::ObjectPtr& object : cluster.initialObjects()) {
    // Claims are left: those of a StatefulSet have its labels, and kubectl prunes only what it has applied.
    const bool prunable = makesPods(*object) || api::as<api::Service>(object) != nullptr;
    if (!prunable || !object->metadata.ownerReferences.empty() || !namespaces.contains(object->metadata.ns)) continue;
    if (!selector.matches(object->labels()) || kept(object->kind(), object->key())) continue;
    for (const PodId pod : podsOf(cluster, asOwner(*object))) server.deletePod(cluster.pod(pod));
    cluster.apply(removed(*object));
  }
}

}  // namespace ksched::world
