#include "world/manifests.h"

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>

#include "api/config.h"
#include "api/gang_membership.h"
#include "api/gangs.h"
#include "api/lookup.h"
#include "api/namespace.h"
#include "api/node.h"
#include "api/pod.h"
#include "api/resource_claim.h"
#include "api/service.h"
#include "api/storage.h"
#include "api/taint.h"
#include "api/workloads.h"
#include "apiserver/defaults.h"
#include "apiserver/updates.h"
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

const Symbol kHook{"helm.sh/hook"};

// `when` is "pre" or "post".
bool isHook(const api::Object& manifest, std::string_view when) {
  return std::ranges::any_of(split(manifest.metadata.annotations->get(kHook).text(), ","), [&](std::string_view event) {
    return trimmed(event) == concat(when, "-install") || trimmed(event) == concat(when, "-upgrade");
  });
}

bool ends(const api::Object& manifest) {
  return api::as<api::Pod>(&manifest) != nullptr || api::jobSpecOf(manifest) != nullptr;
}

// Others write labels and annotations on nodes and namespaces, and `kubectl apply` leaves those alone.
void mergeMetadata(const api::Object& manifest, api::Object& copy) {
  copy.origin = manifest.origin;
  copy.stored = false;
  for (const auto& [key, value] : manifest.labels()) copy.metadata.labels.edit()[key] = value;
  for (const auto& [key, value] : *manifest.metadata.annotations) copy.metadata.annotations.edit()[key] = value;
}

// Then `kubectl apply` does nothing.
bool isSamePod(apiserver::ApiServer& server, api::Pod stored, api::Pod manifest) {
  if (!stored.stored || manifest.metadata.annotations->contains(kHook)) return false;
  if (manifest.hasNode() && manifest.spec.nodeName != stored.spec.nodeName) return false;
  server.admitPod(manifest);
  apiserver::addDefaultTolerations(stored.spec);
  apiserver::applyDefaults(stored.spec, server.cluster().release());
  return api::interchangeable(stored, manifest) && api::containsAll(stored.labels(), manifest.labels()) &&
         stored.spec.schedulingGates == manifest.spec.schedulingGates;
}

// `kubectl apply` leaves alone what the kubelet and the controllers wrote on a node. A manifest that states what the
// node has to give is a what-if, and is believed.
api::ObjectPtr appliedOver(const api::Node& stored, const api::Node& manifest) {
  auto node = std::make_shared<api::Node>(stored);
  mergeMetadata(manifest, *node);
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

// It stays the owner of what it had, and a Job that has ended does not start again, unless it must be made anew.
api::ObjectPtr inPlaceOf(const api::Object& before, const api::Object& manifest) {
  const std::shared_ptr<api::Object> next = manifest.clone();
  next->metadata.uid = before.metadata.uid;
  if (const auto* job = api::as<api::Job>(&before);
      job != nullptr && stayOf(manifest) == Stay::Lasting && apiserver::immutableChange(before, manifest).empty())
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
  if (!manifest.metadata.annotations->contains(kHook))
    return api::as<api::CronJob>(&manifest) != nullptr ? Stay::Beside : Stay::Lasting;
  if (isHook(manifest, "post")) return ends(manifest) ? Stay::Beside : Stay::Lasting;
  if (isHook(manifest, "pre")) return ends(manifest) ? Stay::Before : Stay::Lasting;
  return Stay::Never;
}

bool runsBefore(const api::Object& manifest) { return ends(manifest) && isHook(manifest, "pre"); }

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
    } else if (api::as<api::Namespace>(before) != nullptr) {
      const std::shared_ptr<api::Object> merged = before->clone();
      mergeMetadata(*object, *merged);
      objects.push_back(merged);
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
    if (before && isSamePod(server, *api::as<api::Pod>(before), *pod)) return before;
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

bool precedesChart(const api::Snapshot& snapshot, const api::Object& hook) {
  const bool isUpgrade = std::ranges::any_of(
      snapshot.replaced, [](const api::ObjectPtr& one) { return api::as<api::Namespace>(one) == nullptr; });
  return isUpgrade || hook.metadata.annotations->get(kHook).text().find("pre-install") != std::string_view::npos;
}

Edits undoingChart(const api::Snapshot& snapshot, Symbol file) {
  // `helm template --output-dir` writes a file for each template.
  const std::size_t folder = file.text().find("/templates/");
  const auto isOfChart = [&](const api::ObjectPtr& one) {
    return isManifest(*one) &&
           (one->origin.file == file || (folder != std::string_view::npos &&
                                         one->origin.file.text().starts_with(file.text().substr(0, folder + 1))));
  };
  // A file with nodes is a cluster that was written by hand.
  if (std::ranges::any_of(snapshot.objects, [&](const api::ObjectPtr& one) {
        return api::as<api::Node>(one) != nullptr && isOfChart(one);
      }))
    return {};
  const api::Lookup replaced = api::lookupIn(snapshot.replaced);
  Edits edits;
  for (const api::ObjectPtr& object : snapshot.objects) {
    if (!isOfChart(object) || makesPods(*object) || isHook(*object, "pre") ||
        api::as<api::Namespace>(object) != nullptr)
      continue;
    const api::ObjectPtr before = replaced(object->kind(), object->key());
    edits.push_back(before ? Edit(Put{before}) : removed(*object));
  }
  return edits;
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
