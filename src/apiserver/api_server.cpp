#include "apiserver/api_server.h"

#include <algorithm>
#include <utility>

#include "api/field_error.h"
#include "api/resource_claim.h"
#include "apiserver/defaults.h"
#include "apiserver/label_keys.h"
#include "apiserver/limit_range.h"
#include "apiserver/validation.h"
#include "base/lists.h"

namespace ksched::apiserver {
namespace {

std::string forbidden(const api::Object& object, std::string_view why) {
  return concat(object.kind().resource, ' ', goQuoted(object.metadata.name.text()), " is forbidden: ", why);
}

}  // namespace

api::OwnerReference controlledBy(const api::Object& object) {
  const Symbol uid = object.metadata.uid.empty() ? uidFor(object) : object.metadata.uid;
  return {Symbol(object.kind().apiVersion), Symbol(object.kind().name), object.metadata.name, uid, true};
}

Symbol uidFor(const api::Object& object) {
  return Symbol(concat("new-", object.kind().resource, '-', object.metadata.ns, '-', object.metadata.name));
}

ApiServer::ApiServer(const std::vector<api::ObjectPtr>& objects, const release::Release& release, Lookup lookup)
    : store(std::move(lookup)), release_(&release), classes_(objects), quotas_(objects, release), volumes_(objects) {
  for (const api::ObjectPtr& object : objects) {
    if (const auto* range = api::as<api::LimitRange>(object)) limitRanges_[range->metadata.ns].push_back(range);
  }
}

void ApiServer::warn(const Warning& warning) { addOnce(warnings, warning); }

std::string ApiServer::admitPod(api::Pod& pod) {
  const std::vector<const api::LimitRange*>& ranges = limitRanges_[pod.metadata.ns];
  applyDefaults(pod.spec, *release_);
  for (const api::LimitRange* range : ranges) applyLimitRange(*range, pod.spec);
  std::string why = classes_.applyPriority(pod.spec, warnings);
  addDefaultTolerations(pod.spec);
  if (why.empty()) why = classes_.applyRuntime(pod.spec, warnings);
  if (!why.empty()) return forbidden(pod, why);

  mergeLabelKeys(pod, *release_);
  if (const Faults faults = validatePod(pod, *release_); !faults.empty()) {
    return concat("Pod ", goQuoted(pod.metadata.name.text()), " is invalid: ", api::aggregate(faults));
  }
  for (const api::LimitRange* range : ranges) {
    const std::vector<std::string> objections = checkLimitRange(*range, pod, *release_);
    if (!objections.empty()) return forbidden(pod, api::aggregate(objections));
  }
  why = quotas_.charge(pod);
  return why.empty() ? "" : forbidden(pod, why);
}

std::string ApiServer::createPod(api::Pod pod) {
  pod.stored = false;
  pod.metadata.uid = uidFor(pod);
  if (pod.status.phase == api::PodPhase::Unset) pod.status.phase = api::PodPhase::Pending;
  if (std::string refusal = admitPod(pod); !refusal.empty()) return refusal;
  makeVolumeClaims(pod);
  makeDeviceClaims(pod);
  store.putCopy(std::move(pod));
  return "";
}

void ApiServer::createGroup(api::NativePodGroup group) {
  classes_.applyPriority(group);
  store.putCopy(std::move(group));
}

void ApiServer::deletePod(const api::Pod& pod) {
  quotas_.refund(pod);
  releaseDevices(pod);
  store.remove(pod);
}

void ApiServer::recreatePod(const api::Pod& pod) {
  releaseDevices(pod);
  api::Pod again = pod;
  again.stored = false;
  again.remade = true;
  again.metadata.creationTimestamp.reset();
  again.metadata.deletionTimestamp.reset();
  again.spec.nodeName = {};
  again.status = {.phase = api::PodPhase::Pending, .resourceClaimStatuses = pod.status.resourceClaimStatuses};
  makeVolumeClaims(again);
  store.putCopy(std::move(again));
}

std::string ApiServer::createClaim(api::PersistentVolumeClaim claim) {
  classes_.applyStorage(claim);
  for (const api::LimitRange* range : limitRanges_[claim.metadata.ns]) {
    const std::vector<std::string> objections = checkLimitRange(*range, claim.spec);
    if (!objections.empty()) return forbidden(claim, api::aggregate(objections));
  }
  if (const auto* before = store.find<api::PersistentVolumeClaim>(claim.key()); before == nullptr || !before->stored) {
    if (const std::string why = quotas_.charge(claim.metadata.ns, claim.spec); !why.empty())
      return forbidden(claim, why);
  }
  if (const std::optional<Warning> guess = volumes_.bind(claim, store)) {
    warn(*guess);
    guessedClaims_.insert(claim.key());
  }
  store.putCopy(std::move(claim));
  return "";
}

bool ApiServer::restsOnGuess(const api::Pod& pod) const {
  return std::any_of(pod.spec.volumes.begin(), pod.spec.volumes.end(), [&](const api::Volume& volume) {
    return guessedClaims_.contains({pod.metadata.ns, api::claimNameOf(pod, volume)});
  });
}

void ApiServer::makeVolumeClaims(const api::Pod& pod) {
  for (const api::Volume& volume : pod.spec.volumes) {
    if (!volume.ephemeral.isSet()) continue;
    api::PersistentVolumeClaim claim = ephemeralClaimFor(pod, volume);
    // One that a pod owns went with the earlier pod of this name. Any other stays, and blocks the pod.
    const auto* existing = store.find<api::PersistentVolumeClaim>(claim.key());
    if (existing != nullptr && existing->metadata.controller() == nullptr) continue;
    if (const std::string refusal = createClaim(std::move(claim)); !refusal.empty()) warn({"ClaimRefused", refusal});
  }
}

void ApiServer::makeDeviceClaims(api::Pod& pod) {
  if (!pod.status.resourceClaimStatuses.empty()) return;
  for (const api::PodResourceClaim& wanted : pod.spec.resourceClaims) {
    const auto* source = store.find<api::ResourceClaimTemplate>({pod.metadata.ns, wanted.resourceClaimTemplateName});
    if (source == nullptr) continue;
    api::ResourceClaim claim = api::makeClaimFor(pod, wanted.name, *source);
    claim.metadata.uid = uidFor(claim);
    store.putCopy(std::move(claim));
  }
}

void ApiServer::releaseDevices(const api::Pod& pod) {
  std::vector<Symbol> names{pod.status.extendedResourceClaimStatus.resourceClaimName};
  for (const api::PodResourceClaim& one : pod.spec.resourceClaims) names.push_back(one.resourceClaimName);
  for (const api::PodResourceClaim& one : pod.status.resourceClaimStatuses) names.push_back(one.resourceClaimName);
  for (const Symbol name : names) {
    const auto* held = store.find<api::ResourceClaim>({pod.metadata.ns, name});
    if (held == nullptr) continue;
    api::ResourceClaim claim = *held;
    std::erase_if(claim.status.reservedFor,
                  [&](const api::ClaimConsumer& user) { return user.name == pod.metadata.name; });
    if (claim.status.reservedFor.empty()) claim.status = {};
    store.putCopy(std::move(claim));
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

}  // namespace ksched::apiserver
