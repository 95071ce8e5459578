#include "plugins/volumes/evidence/static_volumes.h"

#include <algorithm>

#include "api/volume_match.h"
#include "base/lists.h"
#include "base/symbol.h"
#include "base/text.h"

namespace ksched::plugins {

StaticVolumes::StaticVolumes(const Cluster& cluster, const api::PersistentVolumeClaim& claim) : claim_(claim) {
  for (const auto* volume : cluster.all<api::PersistentVolume>()) {
    if (volume->className() != claim.className()) continue;
    classHasAny_ = true;
    if (volume->status.phase != "Bound") {
      spare_.push_back(volume);
    } else if (taken_ == nullptr && volume->spec.claimRef && claim.request() <= volume->size()) {
      taken_ = volume;
    }
  }
  std::ranges::stable_sort(spare_, [](const auto* a, const auto* b) { return b->size() < a->size(); });
}

std::string StaticVolumes::flawOf(const api::PersistentVolume& volume) const {
  const std::optional<api::ClaimReference>& held = volume.spec.claimRef;
  if (volume.status.phase == "Released") return "is Released, and still names its old claim";
  if (held && !volume.reservedFor(claim_)) return concat("is reserved for claim ", held->ns, '/', held->name);
  switch (api::misfitOf(volume, claim_)) {
    case api::Misfit::None:
      break;
    case api::Misfit::Terminating:
      return "is being deleted";
    case api::Misfit::TooSmall:
      return concat("has ", toString(volume.size()), " of the ", toString(claim_.request()), " needed");
    case api::Misfit::VolumeMode:
      return "has the other volumeMode";
    case api::Misfit::AttributesClass:
      return "has another attributes class";
    case api::Misfit::AccessMode: {
      const auto isOffered = [&](Symbol mode) { return contains(volume.spec.accessModes, mode); };
      return concat("is not ", *std::ranges::find_if_not(claim_.spec.accessModes, isOffered));
    }
    case api::Misfit::Selector:
      return "lacks the labels " + toString(*claim_.spec.selector);
    case api::Misfit::NotAvailable:
      return "is not Available";
  }
  return "suits it, and has not been bound to it";
}

void StaticVolumes::addNearMiss(const std::vector<const api::PersistentVolume*>& candidates, Background& out) const {
  if (!candidates.empty()) {
    out.sentences.push_back(
        concat("The nearest is volume ", candidates[0]->metadata.name, ", which ", flawOf(*candidates[0]), '.'));
  } else if (taken_ != nullptr) {
    out.sentences.push_back(concat("Volume ", taken_->metadata.name, " is large enough, but is bound to claim ",
                                   taken_->spec.claimRef->ns, '/', taken_->spec.claimRef->name, '.'));
  }
}

}  // namespace ksched::plugins
