#include "actors/controllers/applied.h"

#include <algorithm>
#include <iterator>

#include "apiserver/containers.h"
#include "apiserver/defaults.h"

namespace ksched::controllers {
namespace {

// So that a spec compares equal to what the API server stores of it.
api::PodSpec normalized(api::PodSpec spec, const release::Release& release) {
  apiserver::editContainers(spec, [](api::Container& container) {
    for (api::ContainerPort& port : container.ports) port.protocol = port.protocolOrDefault();
  });
  for (api::Volume& volume : spec.volumes.edit()) {
    if (volume.ephemeral->spec.volumeMode == "Filesystem") volume.ephemeral.edit().spec.volumeMode = {};
  }
  apiserver::applyDefaults(spec, release);
  return spec;
}

TemplateChange changeOf(const api::ControllerSpec& manifest, const api::ControllerSpec& stored,
                        const release::Release& release) {
  if (normalized(manifest.podTemplate.spec, release) != normalized(stored.podTemplate.spec, release) ||
      manifest.podTemplate.metadata.labels != stored.podTemplate.metadata.labels) {
    return TemplateChange::ReadFields;
  }
  return digestsAgree(manifest, stored) ? TemplateChange::None : TemplateChange::OtherFields;
}

bool isPaused(const api::Object& workload) {
  const auto* deployment = api::as<api::Deployment>(&workload);
  return deployment != nullptr && deployment->spec.paused;
}

bool replacesItsPods(const api::Object& workload) {
  if (api::as<api::Deployment>(&workload) != nullptr) return !isPaused(workload);
  return api::as<api::StatefulSet>(&workload) != nullptr || api::as<api::DaemonSet>(&workload) != nullptr;
}

// Oldest first, so stored ones come before any that a manifest made.
std::vector<const api::Pod*> livePodsOf(const api::Object& workload, const std::vector<const api::Pod*>& candidates) {
  std::vector<const api::Pod*> pods;
  std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(pods),
               [&](const api::Pod* pod) { return !pod->ended() && controls(workload, *pod); });
  std::sort(pods.begin(), pods.end(), [](const api::Pod* a, const api::Pod* b) { return api::arrivesBefore(*a, *b); });
  return pods;
}

bool hasStoredPod(const std::vector<const api::Pod*>& pods) { return !pods.empty() && pods.front()->stored; }

std::int64_t replicasAfter(const api::Object& workload, const api::Object* before,
                           const std::vector<const api::Pod*>& pods) {
  // A paused Deployment scales the ReplicaSet that it has, but makes none.
  if (isPaused(workload) && before == nullptr) return std::ssize(pods);
  const bool leftToAutoscaler = !api::controllerSpecOf(workload)->replicas && api::jobSpecOf(workload) == nullptr;
  if (leftToAutoscaler && before != nullptr) return wantedPods(*before);
  if (leftToAutoscaler && hasStoredPod(pods)) {
    return std::count_if(pods.begin(), pods.end(), [](const api::Pod* pod) { return !pod->terminating(); });
  }
  return wantedPods(workload);
}

}  // namespace

bool digestsAgree(const api::ControllerSpec& manifest, const api::ControllerSpec& stored) {
  // The stored template has defaults that the manifest lacks, so the manifest need only be part of it.
  return std::ranges::includes(*stored.templateDigest, *manifest.templateDigest);
}

Applied compareToCluster(const api::ObjectPtr& workload, const api::Object* before,
                         const std::vector<const api::Pod*>& candidates, const release::Release& release) {
  const std::vector<const api::Pod*> pods = livePodsOf(*workload, candidates);
  Applied applied{.workload = workload, .replicas = replicasAfter(*workload, before, pods)};
  for (const api::Pod* pod : pods) applied.pods.push_back(pod->key());
  if (replacesItsPods(*workload) && before != nullptr) {
    applied.change = changeOf(*api::controllerSpecOf(*workload), *api::controllerSpecOf(*before), release);
  } else if (replacesItsPods(*workload) && hasStoredPod(pods)) {
    applied.change = TemplateChange::Unknown;
  }
  const api::Pod* sibling = applied.newTemplate() || pods.empty() ? nullptr : pods.back();
  applied.blueprint = blueprintOf(isPaused(*workload) && before != nullptr ? *before : *workload, sibling);
  if (applied.newTemplate() && before != nullptr)
    applied.earlier = blueprintOf(*before, pods.empty() ? nullptr : pods.front());
  return applied;
}

}  // namespace ksched::controllers
