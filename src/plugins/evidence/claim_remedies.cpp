#include "plugins/evidence/claim_remedies.h"

#include <algorithm>

#include "base/json_string.h"
#include "base/phrases.h"
#include "framework/wording.h"

namespace ksched::plugins {
namespace {

// A claim's spec cannot be changed, but one without a volume holds no data.
Proposal recreatingClaim(const api::PersistentVolumeClaim& claim, Put edit, PodPatch::Operation operation) {
  return {.edits = {std::move(edit)},
          .replacements = {{claim.metadata.ns, concat("pvc/", claim.metadata.name), {std::move(operation)}}},
          .caution = "That creates the claim again; it holds no data yet. Change the template it came from too."};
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
