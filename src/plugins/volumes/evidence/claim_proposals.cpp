#include "plugins/volumes/evidence/claim_proposals.h"

#include <algorithm>
#include <string>

#include "api/object.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "apiserver/classes.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/volume_users.h"
#include "evidence/patch.h"
#include "evidence/wording.h"
#include "plugins/vacating/vacating.h"

namespace ksched::plugins {
namespace {

constexpr const char* kRecreatesClaim = "That creates the claim again; it holds no data yet.";

// A claim's spec cannot be changed, but one without a volume can be replaced. Not so if a controller made it for the
// pod: that would make it again at once, as it was.
bool canBeReplaced(const api::Pod& pod, const api::PersistentVolumeClaim& claim) {
  const bool ofSet = pod.metadata.controllerKind() == api::StatefulSet::kKind.name &&
                     claim.metadata.name.text().ends_with(concat('-', pod.metadata.name));
  return !ofSet && claim.metadata.controller() == nullptr;
}

Proposal copyingClass(const api::StorageClass& original, Symbol name) {
  api::StorageClass copy = original;
  copy.metadata = {.name = name};
  return {Action::MendClaim,
          concat("Create the storage class ", name, " as a copy of ", original.metadata.name),
          {Create{.object = put(copy).object, .copyOf = original}},
          0.6};
}

// As the API server would store it.
api::PersistentVolumeClaim ephemeralClaimOf(const Cluster& cluster, const api::Pod& pod, const api::Volume& volume) {
  api::PersistentVolumeClaim claim = apiserver::ephemeralClaimFor(pod, volume);
  claim.stored = true;
  claim.status.phase = Symbol("Pending");
  cluster.index<apiserver::Classes>().applyStorage(claim);
  return claim;
}

// It asks for just what the volume has, since an expansion may be under way.
api::ObjectPtr claimOn(const api::PersistentVolume& volume, const api::PersistentVolumeClaim& earlier) {
  api::PersistentVolumeClaim claim;
  claim.metadata = {.name = earlier.metadata.name, .ns = earlier.metadata.ns, .labels = earlier.metadata.labels};
  claim.spec = {.accessModes = earlier.spec.accessModes,
                .resources = {{{api::kStorage, volume.size()}}},
                .volumeName = volume.metadata.name,
                .storageClassName = volume.className(),
                .volumeMode = volume.spec.volumeMode,
                .volumeAttributesClassName = volume.spec.volumeAttributesClassName};
  return put(claim).object;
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

void proposeOtherClasses(const Cluster& cluster, const api::Pod& pod, const api::PersistentVolumeClaim& claim,
                         Proposals& out) {
  const bool classExists = cluster.find<api::StorageClass>(claim.className()) != nullptr;
  const auto shared = std::find_if(claim.spec.accessModes.begin(), claim.spec.accessModes.end(),
                                   [](Symbol mode) { return mode.text().ends_with("Many"); });
  for (const api::StorageClass* other : classesOnDemand(cluster)) {
    const Symbol name = other->metadata.name;
    if (name == claim.className()) continue;
    const bool meant = !nearSpellings(claim.className().text(), {name.str()}).empty();
    if (!canBeReplaced(pod, claim) && (classExists || claim.className().empty())) return;
    Proposal proposal = !canBeReplaced(pod, claim)
                            ? copyingClass(*other, claim.className())
                            : Proposal{classExists ? Action::OtherClass : Action::MendClaim,
                                       concat("Use the storage class ", name, " for claim ", toString(claim.key())),
                                       {Replace{claim, {Op::set("spec/storageClassName", name)}}},
                                       meant ? 0.1 : 0.5,
                                       kRecreatesClaim};
    if (shared != claim.spec.accessModes.end()) {
      proposal.caution = concat("Only if that class can provide ", *shared, ". ", proposal.caution);
    }
    out.push_back(std::move(proposal));
  }
}

void proposeSmallerClaim(const api::Pod& pod, const api::PersistentVolumeClaim& claim, std::int64_t bytes,
                         Proposals& out) {
  if (bytes <= 0 || bytes >= claim.request().value() || !canBeReplaced(pod, claim)) return;
  const std::string size = amountText(api::kStorage, bytes);
  const double kept = static_cast<double>(bytes) / static_cast<double>(claim.request().value());
  out.push_back({Action::AskForLess,
                 concat("Lower claim ", toString(claim.key()), " to ", size),
                 {Replace{claim, {Op::set("spec/resources/requests/storage", size)}}},
                 1 - kept,
                 kRecreatesClaim,
                 kept < 0.5});
}

void proposeFreshEphemeralClaim(const Cluster& cluster, const api::Pod& pod, const api::Volume& volume,
                                const api::PersistentVolumeClaim& claim, Proposals& out) {
  if (!cluster.index<VolumeUsers>().podsNaming(claim.key()).empty()) return;
  const api::OwnerReference* owner = claim.metadata.controller();
  const bool leftOver = owner != nullptr && owner->kind == api::Pod::kKind.name && owner->name == pod.metadata.name;
  // Pod a-b with the volume c, and pod a with b-c, need one name.
  if (owner != nullptr && !leftOver) return;
  Proposal proposal{.action = leftOver || claim.terminating() ? Action::MendClaim : Action::DeleteObject,
                    .summary = concat(claim.terminating() ? "Finish deleting" : "Delete", " claim ",
                                      toString(claim.key()), " for the pod to get a new one"),
                    .changes = {Delete{claim}, Otherwise{{put(ephemeralClaimOf(cluster, pod, volume))}}}};
  if (claim.terminating()) {
    proposal.caution = "If the command waits, a finalizer holds the claim.";
  } else if (!leftOver) {
    const bool hasData = !claim.spec.volumeName.empty();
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
  Proposal proposal{.action = Action::MendClaim,
                    .summary = concat("Create claim ", toString(claim.key()), " again on its volume ", name),
                    .changes = {Patch{*volume, {Op::set("spec/persistentVolumeReclaimPolicy", Symbol("Retain"))}}},
                    .size = 0.9,
                    .caution = "Only if it was deleted by mistake. The first step keeps the volume's data.",
                    .stopsAtFailure = true};
  if (pod.metadata.controllerKind() == api::StatefulSet::kKind.name) {
    proposal.caution += " If the StatefulSet creates an empty claim first, delete that and repeat the last step.";
  }
  std::vector<std::string> stopped;
  for (const PodId user : users) {
    if (!cluster.pod(user).terminating() && !mayBeRestarted(cluster, cluster.pod(user))) return;
    stopped.push_back(toString(cluster.pod(user).key()));
    proposal.changes.emplace_back(Delete{cluster.pod(user)});
  }
  if (!stopped.empty()) proposal.summary += ", after stopping " + listed(stopped);
  const Edits boundAgain{
      edited(claim, [](api::PersistentVolumeClaim& copy) { copy.metadata.deletionTimestamp.reset(); }), put(*volume)};
  proposal.changes.insert(
      proposal.changes.end(),
      {Delete{claim}, Patch{*volume, {Op::remove("spec/claimRef/uid"), Op::remove("spec/claimRef/resourceVersion")}},
       Create{claimOn(*volume, claim)}, Otherwise{boundAgain}});
  out.push_back(std::move(proposal));
}

Otherwise bindingNewVolume(const Cluster& cluster, const api::PersistentVolumeClaim& claim,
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
  return {{Put{std::move(volume)}, edited(claim, bind)}, {kubectlOn(claim, {"describe"})}};
}

}  // namespace ksched::plugins
