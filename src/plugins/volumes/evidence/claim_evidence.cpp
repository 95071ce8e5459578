// Why a pod's claims stop it before any node is tried.
#include "plugins/volumes/evidence/claim_evidence.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/pod.h"
#include "api/volume.h"
#include "api/workloads.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "cluster/volume_users.h"
#include "evidence/change.h"
#include "evidence/names.h"
#include "evidence/patch.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "plugins/volumes/claims.h"
#include "plugins/volumes/evidence/claim_proposals.h"
#include "plugins/volumes/evidence/static_volumes.h"
#include "plugins/volumes/volume_binding.h"
#include "plugins/volumes/volume_restrictions.h"
#include "plugins/volumes/volume_zone.h"

namespace ksched::plugins {
namespace {

template <class T>
std::vector<std::string> objectNames(const std::vector<const T*>& objects) {
  std::vector<std::string> names;
  names.reserve(objects.size());
  for (const T* object : objects) names.push_back(object->metadata.name.str());
  return names;
}

class ClaimMissing final : public Cause {
 public:
  ClaimMissing(const Cluster& cluster, PodId pod, std::size_t index)
      : Cause(Topic::Volume),
        cluster_(cluster),
        id_(pod),
        pod_(cluster.pod(pod)),
        index_(index),
        name_(api::claimNameOf(pod_, pod_.spec.volumes[index])) {}

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("claim ", name_, anyClaims() ? " does not exist" : " is not in the snapshot");
  }
  std::string stops(const Stopped& stopped) const override {
    if (!anyClaims()) return "its " + label(stopped.obstacles);
    if (isEphemeral()) return concat("the ephemeral volume controller has not made its claim ", name_, " yet");
    const Symbol meant = nearClaim();
    return concat("its claim ", name_, " does not exist in namespace ", pod_.metadata.ns,
                  meant.empty() ? "" : concat(". Did you mean ", meant, '?'));
  }
  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    for (const auto* claim : cluster_.all<api::PersistentVolumeClaim>()) {
      if (claim->metadata.name != name_) continue;
      out.sentences.push_back(
          concat("Namespace ", claim->metadata.ns, " has a claim of that name, but a pod can use only its own."));
      break;
    }
  }

  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    if (isEphemeral()) return;
    if (const Symbol meant = nearClaim(); !meant.empty()) {
      out.push_back({Action::Respell,
                     concat("Name the claim ", meant, ", not ", name_),
                     {editing(cluster_, id_,
                              {Op::set(Path("spec/volumes") / Path::Named{pod_.spec.volumes[index_].name} /
                                           "persistentVolumeClaim" / "claimName",
                                       meant)})},
                     0.1});
      const auto isOthers = [&](PodId user) {
        return ownerOf(cluster_, cluster_.pod(user)) != ownerOf(cluster_, pod_);
      };
      out.back().unwise =
          std::ranges::any_of(cluster_.index<VolumeUsers>().podsNaming({pod_.metadata.ns, meant}), isOthers);
      if (out.back().unwise)
        out.back().caution = "Another workload uses that claim, and both would then write its data.";
    }
    if (const api::VolumeClaimTemplate* source = claimTemplate()) return out.push_back(creating(*source));
    for (const api::StorageClass* storageClass : classesOnDemand(cluster_)) out.push_back(creating(*storageClass));
  }

 private:
  // A kind that is absent altogether was more likely left out of the snapshot than missing from the cluster.
  bool anyClaims() const { return cluster_.has(api::PersistentVolumeClaim::kKind); }
  bool isEphemeral() const { return pod_.spec.volumes[index_].ephemeral.isSet(); }

  Symbol nearClaim() const {
    return meantBy(name_, objectNames(cluster_.all<api::PersistentVolumeClaim>(pod_.metadata.ns)));
  }

  // Of the pod's StatefulSet, if the claim is one of its.
  const api::VolumeClaimTemplate* claimTemplate() const {
    const auto* set = cluster_.controllerOf<api::StatefulSet>(pod_);
    if (set == nullptr) return nullptr;
    for (const api::VolumeClaimTemplate& one : set->spec.volumeClaimTemplates) {
      if (name_ == concat(one.metadata.name, '-', pod_.metadata.name)) return &one;
    }
    return nullptr;
  }

  Proposal creating(const api::VolumeClaimTemplate& source) const {
    auto claim = std::make_shared<api::PersistentVolumeClaim>();
    claim->metadata = {.name = name_, .ns = pod_.metadata.ns, .labels = source.metadata.labels};
    claim->spec = source.spec;
    return {Action::SupplyVolume,
            concat("Create claim ", toString(claim->key()), " as its StatefulSet's template has it"),
            {Create{claim}},
            0.5,
            "It starts empty."};
  }

  Proposal creating(const api::StorageClass& storageClass) const {
    auto claim = std::make_shared<api::PersistentVolumeClaim>();
    claim->metadata = {.name = name_, .ns = pod_.metadata.ns};
    claim->spec = {.accessModes = {Symbol("ReadWriteOnce")}, .storageClassName = storageClass.metadata.name};
    claim->spec.resources.requests[api::kStorage] = api::Quantity::parse("1Gi").value();
    return {Action::SupplyVolume,
            concat("Create claim ", toString(claim->key()), " of class ", storageClass.metadata.name),
            {Create{claim}},
            0.5,
            "It starts empty, and 1Gi stands for the size that you need."};
  }

  const Cluster& cluster_;
  PodId id_;
  const api::Pod& pod_;
  std::size_t index_;
  Symbol name_;
};

// A claim that should have been bound before the pod is scheduled.
class ClaimUnbound final : public Cause {
 public:
  ClaimUnbound(const Cluster& cluster, const api::Pod& pod, const api::PersistentVolumeClaim& claim)
      : Cause(Topic::Volume),
        cluster_(cluster),
        pod_(pod),
        claim_(claim),
        class_(cluster.find<api::StorageClass>(claim.className())) {}

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("claim ", claim_.metadata.name,
                  lacksClass() ? concat(": no storage class ", claim_.className()) : " has no volume");
  }
  std::string stops(const Stopped& /*stopped*/) const override {
    const std::string claim = concat("its claim ", claim_.metadata.name);
    if (!claim_.spec.volumeName.empty()) {
      const bool exists = cluster_.find<api::PersistentVolume>(claim_.spec.volumeName) != nullptr;
      return concat(claim, " names the volume ", claim_.spec.volumeName,
                    exists ? ", but is not bound to it" : ", which does not exist");
    }
    if (lacksClass()) {
      return concat(claim, " names the storage class ", claim_.className(), ", which ",
                    cluster_.has(api::StorageClass::kKind) ? "does not exist" : "is not in the snapshot",
                    ", so it gets no volume");
    }
    if (class_ == nullptr) return concat(claim, " has no storage class, and no existing volume was bound to it");
    return concat(
        claim, " has no volume. Class ", claim_.className(), " binds before scheduling (Immediate), and ",
        class_->provisions() ? concat(class_->provisioner, " has not provisioned one") : "has no provisioner");
  }
  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    if (claim_.spec.volumeName.empty() && (class_ == nullptr || !class_->provisions())) {
      const StaticVolumes volumes(cluster_, claim_);
      volumes.addNearMiss(volumes.spare(), out);
    }
    if (!lacksClass()) return;
    const std::vector<std::string> names = objectNames(cluster_.all<api::StorageClass>());
    if (!names.empty()) out.sentences.push_back(concat("The storage classes are: ", someOf(names, 5), '.'));
  }

  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    if (claim_.spec.volumeName.empty()) proposeOtherClasses(cluster_, pod_, claim_, out);
    if (lacksClass()) return;
    const bool provisioned = class_ != nullptr && class_->provisions() && claim_.spec.volumeName.empty();
    out.push_back({provisioned ? Action::MendClaim : Action::SupplyVolume,
                   concat("Get claim ", toString(claim_.key()), " a volume of ", toString(claim_.request())),
                   {bindingNewVolume(cluster_, claim_, std::nullopt)},
                   0.9,
                   provisioned ? concat("That is the job of ", class_->provisioner, ": see whether it runs.")
                               : "Create a PersistentVolume that suits the claim."});
  }

 private:
  bool lacksClass() const { return class_ == nullptr && !claim_.className().empty() && claim_.spec.volumeName.empty(); }

  const Cluster& cluster_;
  const api::Pod& pod_;
  const api::PersistentVolumeClaim& claim_;
  const api::StorageClass* class_;
};

// A bound claim whose volume is gone.
class VolumeGone final : public Cause {
 public:
  VolumeGone(const Cluster& cluster, const api::PersistentVolumeClaim& claim)
      : Cause(Topic::Volume), cluster_(cluster), claim_(claim) {}

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("claim ", claim_.metadata.name, " is bound to the volume ", claim_.spec.volumeName, ", which ",
                  mayBeLeftOut() ? "is not in the snapshot" : "no longer exists");
  }
  std::string stops(const Stopped& stopped) const override { return "its " + label(stopped.obstacles); }
  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    if (mayBeLeftOut()) return;
    out.push_back({Action::SupplyVolume,
                   concat("Restore claim ", toString(claim_.key()), " to a new volume"),
                   {bindingNewVolume(cluster_, claim_, std::nullopt)},
                   0.5,
                   "That takes a backup or a snapshot of the old one."});
  }

 private:
  bool mayBeLeftOut() const { return claim_.status.phase != "Lost" && !cluster_.has(api::PersistentVolume::kKind); }

  const Cluster& cluster_;
  const api::PersistentVolumeClaim& claim_;
};

// A claim that exists, and that the pod cannot use for one of its volumes.
class UnusableVolumeClaim : public Cause {
 public:
  UnusableVolumeClaim(const Cluster& cluster, const api::Pod& pod, const api::Volume& volume,
                      const api::PersistentVolumeClaim& claim)
      : Cause(Topic::Volume), cluster_(cluster), pod_(pod), volume_(volume), claim_(claim) {}

  std::string stops(const Stopped& stopped) const override { return "its " + label(stopped.obstacles); }
  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    if (volume_.ephemeral.isSet()) return proposeFreshEphemeralClaim(cluster_, pod_, volume_, claim_, out);
    proposeRevivingClaim(cluster_, pod_, claim_, out);
  }

 protected:
  const Cluster& cluster_;
  const api::Pod& pod_;
  const api::Volume& volume_;
  const api::PersistentVolumeClaim& claim_;
};

class ClaimTerminating final : public UnusableVolumeClaim {
 public:
  using UnusableVolumeClaim::UnusableVolumeClaim;

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("claim ", claim_.metadata.name, " is being deleted");
  }
  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    std::vector<std::string> users;
    for (const PodId user : cluster_.index<VolumeUsers>().podsNaming(claim_.key())) {
      users.push_back(toString(cluster_.pod(user).key()));
    }
    if (!users.empty()) out.sentences.push_back(concat("The deletion waits for ", someOf(users), '.'));
  }
};

class ClaimNameTaken final : public UnusableVolumeClaim {
 public:
  using UnusableVolumeClaim::UnusableVolumeClaim;

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("ephemeral volume needs the name ", claim_.metadata.name, ", which another claim has");
  }
};

// The volume plugins refuse a pod for the same few faults, whichever of them comes first.
void reportClaimFaults(const Cluster& cluster, PodId id, Evidence& out) {
  const api::Pod& pod = cluster.pod(id);
  for (std::size_t i = 0; i < pod.spec.volumes.size(); ++i) {
    const Symbol name = api::claimNameOf(pod, pod.spec.volumes[i]);
    if (name.empty()) continue;
    const auto* claim = cluster.find<api::PersistentVolumeClaim>(pod.metadata.ns, name);
    switch (faultOfClaim(pod, pod.spec.volumes[i], claim)) {
      case ClaimFault::Missing:
        out.add<ClaimMissing>({name}, {}, cluster, id, i);
        break;
      case ClaimFault::Lost:
        reportVolumeGone(cluster, *claim, out);
        break;
      case ClaimFault::Terminating:
        out.add<ClaimTerminating>({name}, {}, cluster, pod, pod.spec.volumes[i], *claim);
        break;
      case ClaimFault::Foreign:
        out.add<ClaimNameTaken>({name}, {}, cluster, pod, pod.spec.volumes[i], *claim);
        break;
      case ClaimFault::None:
        if (claim->bound() && cluster.find<api::PersistentVolume>(claim->spec.volumeName) == nullptr) {
          reportVolumeGone(cluster, *claim, out);
        }
    }
  }
  for (const api::PersistentVolumeClaim* claim : claimsOfPod(cluster, pod).immediate) {
    out.add<ClaimUnbound>({claim->metadata.name}, {}, cluster, pod, *claim);
  }
}

}  // namespace

void reportVolumeGone(const Cluster& cluster, const api::PersistentVolumeClaim& claim, Evidence& out) {
  out.add<VolumeGone>({claim.metadata.name}, {}, cluster, claim);
}

void VolumeBinding::explainRefusal(const Context& context, PodId pod, Evidence& out) const {
  reportClaimFaults(context.cluster, pod, out);
}

void VolumeRestrictions::explainRefusal(const Context& context, PodId pod, Evidence& out) const {
  reportClaimFaults(context.cluster, pod, out);
}

void VolumeZone::explainRefusal(const Context& context, PodId pod, Evidence& out) const {
  reportClaimFaults(context.cluster, pod, out);
}

}  // namespace ksched::plugins
