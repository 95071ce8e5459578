#include "apiserver/updates.h"

#include <algorithm>
#include <string_view>

#include "api/container.h"
#include "api/disruption_budget.h"
#include "api/lookup.h"
#include "api/pod.h"
#include "api/priority_class.h"
#include "api/volume.h"
#include "api/workloads.h"
#include "base/symbol.h"
#include "base/text.h"

namespace ksched::apiserver {
namespace {

// Helm, Argo CD and Flux can be told to delete the object first.
bool isMadeAnew(const api::Object& manifest) {
  const auto value = [&](const char* key) { return manifest.metadata.annotations->get(Symbol(key)).text(); };
  return !value("helm.sh/hook").empty() || !value("argocd.argoproj.io/hook").empty() ||
         value("argocd.argoproj.io/sync-options").find("Force=true") != std::string_view::npos ||
         !value("kustomize.toolkit.fluxcd.io/force").empty();
}

bool isOtherImage(Symbol a, Symbol b) {
  const auto nameAndTag = [](Symbol image) {
    const std::string_view last = image.text().substr(image.text().rfind('/') + 1);
    return split(last.substr(0, last.find('@')), ":");
  };
  const auto [first, second] = std::pair(nameAndTag(a), nameAndTag(b));
  const auto [inFirst, inSecond] = std::ranges::mismatch(first, second);
  return inFirst != first.end() && inSecond != second.end();
}

// A webhook may have added containers to the stored template, raised its requests, and pinned or moved its images. It
// would do the same to the manifest.
bool changesContainers(const api::PodSpec& stored, const api::PodSpec& manifest) {
  return std::ranges::any_of(*manifest.containers, [&](const api::Container& own) {
    const auto other = std::ranges::find(*stored.containers, own.name, &api::Container::name);
    if (other == stored.containers->end()) return true;
    const auto differs = [&](const auto& request) {
      return other->resources.requests.get(request.first) < request.second;
    };
    return isOtherImage(other->image, own.image) || std::ranges::any_of(own.resources.requests, differs);
  });
}

bool sameClaim(const api::VolumeClaimTemplate& a, const api::VolumeClaimTemplate& b) {
  return a.metadata.name == b.metadata.name && a.spec.resources == b.spec.resources &&
         a.spec.storageClassName == b.spec.storageClassName && a.spec.accessModes == b.spec.accessModes;
}

// "FIELD: CAUSE", or empty.
std::string contradictionIn(const api::Object& manifest) {
  const auto* hpa = api::as<api::HorizontalPodAutoscaler>(&manifest);
  if (hpa != nullptr && hpa->maxReplicas > 0 && hpa->minReplicas > hpa->maxReplicas)
    return "spec.maxReplicas: must be greater than or equal to `minReplicas`";
  const auto* budget = api::as<api::PodDisruptionBudget>(&manifest);
  const bool statesBoth = budget != nullptr && budget->spec.minAvailable && budget->spec.maxUnavailable;
  return statesBoth ? "spec: minAvailable and maxUnavailable cannot be both set" : "";
}

}  // namespace

std::string immutableChange(const api::Object& stored, const api::Object& manifest) {
  if (const auto* priority = api::as<api::PriorityClass>(&manifest))
    return priority->value != api::as<api::PriorityClass>(&stored)->value ? "value" : "";
  if (const auto* job = api::as<api::Job>(&manifest)) {
    const api::JobSpec& before = api::as<api::Job>(&stored)->spec;
    // What may change while it is suspended differs by release.
    return !before.suspend && changesContainers(before.podTemplate.spec, job->spec.podTemplate.spec) ? "spec.template"
                                                                                                     : "";
  }
  if (manifest.kind().group() != api::Deployment::kKind.group()) return "";
  const api::ControllerSpec* spec = api::controllerSpecOf(manifest);
  const api::ControllerSpec* before = api::controllerSpecOf(stored);
  if (spec != nullptr && spec->selector && before->selector && spec->selector != before->selector)
    return "spec.selector";
  const auto* set = api::as<api::StatefulSet>(&manifest);
  const bool changesClaims =
      set != nullptr && !std::ranges::equal(set->spec.volumeClaimTemplates,
                                            api::as<api::StatefulSet>(&stored)->spec.volumeClaimTemplates, sameClaim);
  return changesClaims ? "spec.volumeClaimTemplates" : "";
}

Warnings refusedUpdates(const api::Snapshot& snapshot) {
  const api::Lookup replaced = api::lookupIn(snapshot.replaced);
  Warnings refusals;
  for (const api::ObjectPtr& manifest : snapshot.objects) {
    if (manifest->stored) continue;
    const auto refuse = [&](std::string_view why) {
      refusals.push_back({"InvalidManifest", concat(manifest->origin.prefix(), describe(*manifest), ": ", why)});
    };
    if (const std::string why = contradictionIn(*manifest); !why.empty()) refuse(why);
    const api::ObjectPtr stored = replaced(manifest->kind(), manifest->key());
    const std::string field = stored && !isMadeAnew(*manifest) ? immutableChange(*stored, *manifest) : "";
    if (!field.empty()) refuse(field + ": field is immutable, and the stored object has another value");
  }
  return refusals;
}

}  // namespace ksched::apiserver
