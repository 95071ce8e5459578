#include "plugins/volumes/evidence/claim_proposals.h"

#include <algorithm>

#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "apiserver/classes.h"
#include "base/json_string.h"
#include "base/phrases.h"
#include "cluster/volume_users.h"
#include "evidence/patch_text.h"
#include "evidence/wording.h"
#include "plugins/vacating/vacating.h"

namespace ksched::plugins {
namespace {

// A claim's spec cannot be changed, but one without a volume holds no data.
Proposal recreatingClaim(const api::PersistentVolumeClaim& claim, Put edit, PodPatch::Operation operation) {
  return {.edits = {std::move(edit)},
          .replacements = {{claim.metadata.ns, concat("pvc/", claim.metadata.name), {std::move(operation)}}},
          .caution = "That creates the claim again; it holds no data yet. Change the template it came from too."};
}

// As the API server would store it.
api::PersistentVolumeClaim ephemeralClaimOf(const Cluster& cluster, const api::Pod& pod, const api::Volume& volume) {
  api::PersistentVolumeClaim claim = apiserver::ephemeralClaimFor(pod, volume);
  claim.stored = true;
  claim.status.phase = Symbol("Pending");
  cluster.index<apiserver::Classes>().applyStorage(claim);
  return claim;
}

Command claimDeletion(const api::PersistentVolumeClaim& claim) {
  return {"-n", claim.metadata.ns.str(), "delete", concat("pvc/", claim.metadata.name), "--ignore-not-found"};
}

Command volumePatch(Symbol volume, std::string_view spec) {
  return {"patch", concat("pv/", volume), "--type=merge", "-p", concat(R"({"spec":)", spec, '}')};
}

// It asks for just what the volume has, since an expansion may be under way.
std::string claimManifest(const api::PersistentVolumeClaim& claim, const api::PersistentVolume& volume) {
  std::string spec =
      concat(R"("volumeName":)", jsonQuoted(volume.metadata.name.text()), R"(,"storageClassName":)",
             jsonQuoted(volume.className().text()), R"(,"accessModes":)", jsonStrings(claim.spec.accessModes));
  const auto add = [&spec](std::string_view field, Symbol value) {
    if (!value.empty()) spec += concat(",\"", field, "\":", jsonQuoted(value.text()));
  };
  add("volumeMode", volume.spec.volumeMode);
  add("volumeAttributesClassName", volume.spec.volumeAttributesClassName);
  return concat(R"({"apiVersion":"v1","kind":"PersistentVolumeClaim","metadata":{"namespace":)",
                jsonQuoted(claim.metadata.ns.text()), R"(,"name":)", jsonQuoted(claim.metadata.name.text()),
                R"(},"spec":{)", spec, R"(,"resources":{"requests":{"storage":)", jsonQuoted(toString(volume.size())),
                "}}}}");
}

}  // namespace

std::vector<const api::StorageClass*> classesOnDemand(const Cluster& cluster) {
  constexpr std::size_t kClassesTried = 4;
  std::vector<const api::StorageClass*> classes = cluster.all<api::StorageClass>();
  std::erase_if(classes, [](const api::StorageClass* one) { return !one->waitsForConsumer() || !one->provisions(); });
  std::stable_partition(classes.begin(), classes.end(), [](const api::StorageClass* one) { return one->isDefault(); });
  classes.resize(std::min(classes.size(), kClassesTried));
  return classes;
}

void proposeOtherClasses(const Cluster& cluster, const api::PersistentVolumeClaim& claim, Proposals& out) {
  const bool classExists = cluster.find<api::StorageClass>(claim.className()) != nullptr;
  const auto shared = std::find_if(claim.spec.accessModes.begin(), claim.spec.accessModes.end(),
                                   [](Symbol mode) { return mode.text().ends_with("Many"); });
  for (const api::StorageClass* other : classesOnDemand(cluster)) {
    const Symbol name = other->metadata.name;
    if (name == claim.className()) continue;
    const bool meant = !nearSpellings(claim.className().text(), {name.str()}).empty();
    Proposal proposal = recreatingClaim(
        claim, edited(claim, [name](api::PersistentVolumeClaim& copy) { copy.spec.storageClassName = name; }),
        {"/spec/storageClassName", jsonQuoted(name.text())});
    proposal.action = "storage-class";
    proposal.summary = concat("Use the storage class ", name, " for claim ", toString(claim.key()));
    proposal.risk = classExists ? Risk::Serious : meant ? Risk::Slight : Risk::Moderate;
    proposal.size = 0.5;
    if (shared != claim.spec.accessModes.end()) {
      proposal.caution = concat("Only if that class can provide ", *shared, ". ", proposal.caution);
    }
    out.push_back(std::move(proposal));
  }
}

void proposeSmallerClaim(const api::PersistentVolumeClaim& claim, std::int64_t bytes, Proposals& out) {
  if (bytes <= 0 || bytes >= claim.request().value()) return;
  const std::string size = amountText(api::kStorage, bytes);
  const auto lower = [&](api::PersistentVolumeClaim& copy) {
    copy.spec.resources.requests[api::kStorage] = api::Quantity::parse(size).value();
  };
  const double kept = static_cast<double>(bytes) / static_cast<double>(claim.request().value());
  Proposal proposal =
      recreatingClaim(claim, edited(claim, lower), {"/spec/resources/requests/storage", jsonQuoted(size)});
  proposal.action = "lower-claim";
  proposal.summary = concat("Lower claim ", toString(claim.key()), " to ", size);
  proposal.risk = kept < 0.5 ? Risk::Serious : Risk::Moderate;
  proposal.size = 1 - kept;
  out.push_back(std::move(proposal));
}

void proposeFreshEphemeralClaim(const Cluster& cluster, const api::Pod& pod, const api::Volume& volume,
                                const api::PersistentVolumeClaim& claim, Proposals& out) {
  if (!cluster.index<VolumeUsers>().podsNaming(claim.key()).empty()) return;
  const api::OwnerReference* owner = claim.metadata.controller();
  const bool leftOver = owner != nullptr && owner->kind == api::Pod::kKind.name && owner->name == pod.metadata.name;
  // Pod a-b with the volume c, and pod a with b-c, need one name.
  if (owner != nullptr && !leftOver) return;
  Proposal proposal{
      .action = "fresh-claim",
      .summary = concat(claim.terminating() ? "Finish deleting" : "Delete", " claim ", toString(claim.key()),
                        " for the pod to get a new one"),
      .risk = Risk::Slight,
      .edits = {Put{std::make_shared<api::PersistentVolumeClaim>(ephemeralClaimOf(cluster, pod, volume))}},
      .commands = {claimDeletion(claim)}};
  if (claim.terminating()) {
    proposal.caution = "If the command waits, a finalizer holds the claim.";
  } else if (!leftOver) {
    const bool hasData = !claim.spec.volumeName.empty();
    proposal.risk = hasData ? Risk::LastResort : Risk::Serious;
    proposal.caution = concat(hasData ? "Its data may be lost." : "It holds no data yet.",
                              " To keep the claim, rename the pod's volume instead.");
  }
  out.push_back(std::move(proposal));
}

void proposeRevivingClaim(const Cluster& cluster, const api::Pod& pod, const api::PersistentVolumeClaim& claim,
                          Proposals& out) {
  constexpr std::size_t kMostUsersStopped = 3;
  const auto* volume = cluster.find<api::PersistentVolume>(claim.spec.volumeName);
  const std::vector<PodId> users = cluster.index<VolumeUsers>().podsNaming(claim.key());
  if (!claim.bound() || volume == nullptr || volume->terminating() || users.size() > kMostUsersStopped) return;
  const Symbol name = volume->metadata.name;
  Proposal proposal{
      .action = "revive-claim",
      .summary = concat("Create claim ", toString(claim.key()), " again on its volume ", name),
      .risk = Risk::Serious,
      .edits = {edited(claim, [](api::PersistentVolumeClaim& copy) { copy.metadata.deletionTimestamp.reset(); })},
      .commands = {volumePatch(name, R"({"persistentVolumeReclaimPolicy":"Retain"})")},
      .manifests = {claimManifest(claim, *volume)},
      .stopsAtFailure = true,
      .caution = "Only if it was deleted by mistake. The first step keeps the volume's data."};
  if (pod.metadata.controllerKind() == api::StatefulSet::kKind.name) {
    proposal.caution += " If the StatefulSet creates an empty claim first, delete that and repeat the last step.";
  }
  std::vector<std::string> stopped;
  for (const PodId user : users) {
    if (!cluster.pod(user).terminating() && !mayBeRestarted(cluster, cluster.pod(user))) return;
    stopped.push_back(toString(cluster.pod(user).key()));
    proposal.edits.emplace_back(removed(cluster.pod(user)));
    proposal.commands.push_back(deletionOf(cluster.pod(user)));
  }
  if (!stopped.empty()) proposal.summary += ", after stopping " + listed(stopped);
  proposal.commands.push_back(claimDeletion(claim));
  proposal.commands.push_back(volumePatch(name, R"({"claimRef":{"uid":null,"resourceVersion":null}})"));
  out.push_back(std::move(proposal));
}

Edits bindingNewVolume(const Cluster& cluster, const api::PersistentVolumeClaim& claim,
                       std::optional<api::Requirement> reach) {
  const Symbol name(concat("new-", claim.metadata.ns, '-', claim.metadata.name));
  const auto* storageClass = cluster.find<api::StorageClass>(claim.className());
  const bool hasDriver = storageClass != nullptr && !storageClass->provisioner.empty() &&
                         storageClass->provisioner.text().find('/') == std::string_view::npos;
  auto volume = std::make_shared<api::PersistentVolume>();
  volume->metadata.name = name;
  volume->spec = {.accessModes = claim.spec.accessModes,
                  .claimRef = api::ClaimReference{claim.metadata.ns, claim.metadata.name},
                  .storageClassName = claim.className(),
                  .volumeMode = claim.spec.volumeMode,
                  .csiDriver = hasDriver ? storageClass->provisioner : Symbol("storage.example.com"),
                  .csiVolumeHandle = name};
  volume->spec.capacity[api::kStorage] = claim.request();
  if (reach) volume->spec.nodeAffinity = api::NodeSelector{{{.matchExpressions = {std::move(*reach)}}}};
  volume->status.phase = Symbol("Bound");
  const auto bind = [name](api::PersistentVolumeClaim& copy) {
    copy.spec.volumeName = name;
    copy.metadata.annotations.edit()[api::kBindCompletedAnnotation] = Symbol("yes");
    copy.status.phase = Symbol("Bound");
  };
  return {Put{std::move(volume)}, edited(claim, bind)};
}

}  // namespace ksched::plugins
