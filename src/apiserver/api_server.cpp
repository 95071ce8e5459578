#include "apiserver/api_server.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "api/conventions.h"
#include "api/field_error.h"
#include "api/object.h"
#include "api/pod_requests.h"
#include "api/policies.h"
#include "api/resource_claim.h"
#include "apiserver/classes.h"
#include "apiserver/defaults.h"
#include "apiserver/injections.h"
#include "apiserver/label_keys.h"
#include "apiserver/limit_range.h"
#include "apiserver/quotas.h"
#include "apiserver/validation.h"
#include "apiserver/volume_controller.h"
#include "base/lists.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "cluster/resources.h"
#include "release/behaviour.h"

namespace ksched::apiserver {
namespace {

std::string forbidden(const api::Object& object, std::string_view why) {
  return concat(object.kind().resource, ' ', goQuoted(object.metadata.name.text()), " is forbidden: ", why);
}

std::string limitsObjection(const Cluster& cluster, const api::Pod& pod) {
  for (const auto* range : cluster.all<api::LimitRange>(pod.metadata.ns)) {
    const std::vector<std::string> objections = checkLimitRange(*range, pod, cluster.release());
    if (!objections.empty()) return forbidden(pod, api::aggregate(objections));
  }
  const std::string why = quotaObjection(cluster, pod).message;
  return why.empty() ? "" : forbidden(pod, why);
}

}  // namespace

api::OwnerReference controlledBy(const api::Object& object) {
  const Symbol uid = object.metadata.uid.empty() ? uidFor(object) : object.metadata.uid;
  return {Symbol(object.kind().apiVersion), Symbol(object.kind().name), object.metadata.name, uid, true};
}

Symbol uidFor(const api::Object& object) {
  return Symbol(concat("new-", object.kind().resource, '-', object.metadata.ns, '-', object.metadata.name));
}

void ApiServer::warn(const Warning& warning) { addOnce(warnings_, warning); }

std::string ApiServer::admitPod(api::Pod& pod) {
  const release::Release& release = cluster_.release();
  const auto& classes = cluster_.index<Classes>();
  const std::vector<const api::LimitRange*> ranges = cluster_.all<api::LimitRange>(pod.metadata.ns);
  const Shared<api::ResourceRequirements> podLevel = pod.spec.resources;
  applyDefaults(pod.spec, release);
  for (const api::LimitRange* range : ranges) applyLimitRange(*range, pod.spec);
  if (release.has(release::Behaviour::PodLevelDefaultsFollowLimitRange) && podLevel.isSet()) {
    pod.spec.resources = podLevel;
    applyDefaults(pod.spec, release);
  }
  std::string why = classes.applyPriority(pod.spec, warnings_);
  addDefaultTolerations(pod.spec);
  if (why.empty()) why = applyInjections(cluster_, pod);
  if (why.empty()) why = classes.applyRuntime(pod.spec, warnings_);
  if (!why.empty()) return forbidden(pod, why);

  mergeLabelKeys(pod, release);
  if (const Faults faults = validatePod(pod, release); !faults.empty()) {
    return concat("Pod ", goQuoted(pod.metadata.name.text()), " is invalid: ", api::aggregate(faults));
  }
  return limitsObjection(cluster_, pod);
}

std::string ApiServer::createPod(api::Pod pod) {
  pod.stored = false;
  pod.metadata.uid = uidFor(pod);
  if (pod.status.phase == api::PodPhase::Unset) pod.status.phase = api::PodPhase::Pending;
  if (std::string refusal = admitPod(pod); !refusal.empty()) return refusal;
  makeVolumeClaims(pod);
  makeDeviceClaims(pod);
  cluster_.apply(put(std::move(pod)));
  return "";
}

void ApiServer::noteRefusal(const api::Pod& pod, std::string message) {
  if (message.empty()) {
    cluster_.apply(Remove{&Refusal::kKind, pod.key()});
    return;
  }
  const auto* known = cluster_.find<Refusal>(pod.metadata.ns, pod.metadata.name);
  if (known != nullptr && known->message == message) return;
  Refusal refusal;
  refusal.metadata = {.name = pod.metadata.name, .ns = pod.metadata.ns};
  refusal.pod = std::make_shared<api::Pod>(pod);
  refusal.message = std::move(message);
  cluster_.apply(put(std::move(refusal)));
}

void ApiServer::createGroup(api::NativePodGroup group) {
  cluster_.index<Classes>().applyPriority(group);
  cluster_.apply(put(std::move(group)));
}

void ApiServer::deletePod(const api::Pod& pod) {
  releaseDevices(pod);
  cluster_.apply(removed(pod));
}

std::string ApiServer::recreatePod(const api::Pod& pod, Symbol name, Symbol node) {
  api::Pod again = pod;
  again.stored = again.assumed = again.abandoned = false;
  again.remade = pod.stored || pod.remade;
  again.metadata.name = name;
  again.metadata.creationTimestamp.reset();
  again.metadata.deletionTimestamp.reset();
  again.spec.nodeName = node;
  again.status = {.phase = api::PodPhase::Pending};
  if (name == pod.metadata.name) {
    again.status.resourceClaimStatuses = pod.status.resourceClaimStatuses;
  } else {
    again.metadata.uid = uidFor(again);
  }
  // A stored pod may have what only an older release took, so just the rules that count pods are asked.
  const std::vector<const api::LimitRange*> ranges = cluster_.all<api::LimitRange>(again.metadata.ns);
  for (const api::LimitRange* range : ranges) applyLimitRange(*range, again.spec);
  if (std::string refusal = limitsObjection(cluster_, again); !refusal.empty()) {
    noteRefusal(again, refusal);
    return refusal;
  }
  makeVolumeClaims(again);
  makeDeviceClaims(again);
  cluster_.apply(put(std::move(again)));
  return "";
}

std::string ApiServer::admitClaim(api::PersistentVolumeClaim& claim) {
  cluster_.index<Classes>().applyStorage(claim);
  for (const api::LimitRange* range : cluster_.all<api::LimitRange>(claim.metadata.ns)) {
    const std::vector<std::string> objections = checkLimitRange(*range, claim.spec);
    if (!objections.empty()) return forbidden(claim, api::aggregate(objections));
  }
  if (cluster_.get(claim.kind(), claim.key()) == nullptr) {
    if (const std::string why = quotaObjection(cluster_, claim).message; !why.empty()) return forbidden(claim, why);
  }
  return "";
}

std::string ApiServer::createClaim(api::PersistentVolumeClaim claim) {
  if (std::string refusal = admitClaim(claim); !refusal.empty()) return refusal;
  if (const std::optional<Warning> guess = bindAtOnce(cluster_, claim)) {
    warn(*guess);
    claim.metadata.annotations.edit()[kGuessedAnnotation] = Symbol("true");
  }
  cluster_.apply(put(std::move(claim)));
  return "";
}

std::string kubeletRefusal(const Cluster& cluster, const api::Pod& pod) {
  if (!pod.hasNode() || pod.ended()) return "";
  const auto refusal = [&](std::string_view state) {
    return concat("pod ", goQuoted(pod.metadata.name.text()), " would not start: its nodeName is ", pod.spec.nodeName,
                  ", which ", state);
  };
  const NodeId node = cluster.nodeId(pod.spec.nodeName);
  if (!node) return refusal("does not exist");
  if (api::isDown(cluster.node(node))) return refusal("is down");
  api::Pod defaulted = pod;
  applyDefaults(defaulted.spec, cluster.release());
  for (const auto& [resource, quantity] : api::podRequests(defaulted, cluster.release())) {
    const std::int64_t amount = amountOf(resource, quantity);
    if (amount > 0 && amount > cluster.unrequested(node, resource))
      return refusal(concat("has too little ", resource, " free"));
  }
  return "";
}

std::string_view groundsOf(std::string_view refusal) {
  const std::size_t colon = refusal.find(": ");
  return colon == std::string_view::npos ? refusal : refusal.substr(colon + 2);
}

bool restsOnGuess(const Cluster& cluster, const api::Pod& pod) {
  const auto isGuessed = [](const api::Object* object) {
    return object != nullptr && object->metadata.annotations->contains(kGuessedAnnotation);
  };
  return !pod.stored &&
         (isGuessed(&pod) || std::ranges::any_of(*pod.spec.volumes, [&](const api::Volume& volume) {
            return isGuessed(cluster.find<api::PersistentVolumeClaim>(pod.metadata.ns, api::claimNameOf(pod, volume)));
          }));
}

void ApiServer::makeVolumeClaims(const api::Pod& pod) {
  for (const api::Volume& volume : pod.spec.volumes) {
    if (!volume.ephemeral.isSet()) continue;
    api::PersistentVolumeClaim claim = ephemeralClaimFor(pod, volume);
    // One that a pod owns went with the earlier pod of this name. Any other stays, and blocks the pod.
    const auto* existing = cluster_.find<api::PersistentVolumeClaim>(claim.metadata.ns, claim.metadata.name);
    if (existing != nullptr && existing->metadata.controller() == nullptr) continue;
    if (const std::string refusal = createClaim(std::move(claim)); !refusal.empty()) warn({"ClaimRefused", refusal});
  }
}

void ApiServer::makeDeviceClaims(api::Pod& pod) {
  if (!pod.status.resourceClaimStatuses.empty()) return;
  for (const api::PodResourceClaim& wanted : pod.spec.resourceClaims) {
    const auto* source = cluster_.find<api::ResourceClaimTemplate>(pod.metadata.ns, wanted.resourceClaimTemplateName);
    if (source == nullptr) continue;
    api::ResourceClaim claim = api::makeClaimFor(pod, wanted.name, *source);
    claim.metadata.uid = uidFor(claim);
    cluster_.apply(put(std::move(claim)));
  }
}

void ApiServer::releaseDevices(const api::Pod& pod) {
  std::vector<Symbol> names{pod.status.extendedResourceClaimStatus.resourceClaimName};
  for (const api::PodResourceClaim& one : pod.spec.resourceClaims) names.push_back(one.resourceClaimName);
  for (const api::PodResourceClaim& one : pod.status.resourceClaimStatuses) names.push_back(one.resourceClaimName);
  for (const Symbol name : names) {
    const auto* held = cluster_.find<api::ResourceClaim>(pod.metadata.ns, name);
    if (held == nullptr || !held->status.allocation) continue;
    api::ResourceClaim claim = *held;
    std::erase_if(claim.status.reservedFor,
                  [&](const api::ClaimConsumer& user) { return user.name == pod.metadata.name; });
    if (claim.status.reservedFor.empty()) claim.status = {};
    cluster_.apply(put(std::move(claim)));
  }
}

api::PersistentVolumeClaim ephemeralClaimFor(const api::Pod& pod, const api::Volume& volume) {
  api::PersistentVolumeClaim claim;
  claim.metadata = {.name = api::claimNameOf(pod, volume),
                    .ns = pod.metadata.ns,
                    .labels = volume.ephemeral->metadata.labels,
                    .annotations = volume.ephemeral->metadata.annotations,
                    .ownerReferences = std::vector{controlledBy(pod)}};
  claim.metadata.uid = uidFor(claim);
  claim.origin = pod.origin;
  claim.stored = false;
  claim.spec = volume.ephemeral->spec;
  return claim;
}

std::vector<outcome::PodOutcome> refusedEntries(const Cluster& cluster) {
  std::vector<outcome::PodOutcome> entries;
  for (const auto* refusal : cluster.all<Refusal>())
    entries.push_back({.key = refusal->key(), .result = outcome::Result::Refused, .message = refusal->message});
  return entries;
}

}  // namespace ksched::apiserver
