#include "plugins/volumes/evidence/late_claim_evidence.h"

#include <algorithm>
#include <string>
#include <vector>

#include "api/node.h"
#include "api/pod.h"
#include "api/selector.h"
#include "api/storage.h"
#include "api/volume_match.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "doc/writer.h"
#include "evidence/change.h"
#include "evidence/names.h"
#include "evidence/patch.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "plugins/volumes/evidence/claim_proposals.h"
#include "plugins/volumes/evidence/static_volumes.h"
#include "plugins/volumes/volume_binding.h"

namespace ksched::plugins {
namespace {

// What the causes of a claim that waits for its consumer know.
class LateClaimCause : public Cause {
 public:
  LateClaimCause(Topic topic, const Cycle& cycle, const api::PersistentVolumeClaim& claim)
      : Cause(topic), cluster_(cycle.cluster), pod_(cycle.pod), claim_(claim) {}

  std::string narrows(std::span<const NodeId> left) const override {
    return concat("its ", name(), " leaves ", onlyNodes(cluster_, left));
  }

 protected:
  std::string name() const { return concat("claim ", claim_.metadata.name); }
  std::string needs() const { return toString(claim_.request()); }
  double shortfallOf(std::int64_t bytes) const {
    return 1 - static_cast<double>(bytes) /
                   static_cast<double>(std::max({claim_.request().value(), bytes, std::int64_t{1}}));
  }

  const Cluster& cluster_;
  const api::Pod& pod_;
  const api::PersistentVolumeClaim& claim_;
};

class ProvisionedElsewhere final : public LateClaimCause {
 public:
  ProvisionedElsewhere(const Cycle& cycle, const api::PersistentVolumeClaim& claim)
      : LateClaimCause(Topic::Volume, cycle, claim) {}

  std::string label(Obstacles /*obstacles*/) const override {
    return concat(name(), " is being provisioned for ", selected());
  }
  std::string stops(const Stopped& stopped) const override {
    return concat(narrows({}),
                  cluster_.nodeId(selected()) ? ", not for " + stopped.object() : ", which is not in the cluster");
  }
  std::string narrows(std::span<const NodeId> /*left*/) const override { return "its " + label({}); }

  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    out.push_back({Action::MendClaim,
                   concat("Let claim ", toString(claim_.key()), " choose its node again"),
                   {Patch{claim_, {Op::remove(Path("metadata/annotations") / api::kSelectedNodeAnnotation)}}},
                   cluster_.nodeId(selected()) ? 0.8 : 0.2});
  }

 private:
  Symbol selected() const { return claim_.metadata.annotations->get(api::kSelectedNodeAnnotation); }
};

std::string placeOfTerm(const api::TopologySelectorTerm& term) {
  std::vector<std::string> parts;
  for (const auto& [key, values] : term.matchLabelExpressions) parts.push_back(placeName(key, values));
  return join(parts, " and ");
}

class OutsideClassTopology final : public LateClaimCause {
 public:
  OutsideClassTopology(const Cycle& cycle, const api::PersistentVolumeClaim& claim)
      : LateClaimCause(Topic::Volume, cycle, claim) {}

  std::string label(Obstacles /*obstacles*/) const override {
    std::vector<std::string> places;
    for (const api::TopologySelectorTerm& term : storageClass().allowedTopologies) places.push_back(placeOfTerm(term));
    return concat("storage class ", claim_.className(), " provisions only in ", someOf(places));
  }
  std::string stops(const Stopped& stopped) const override {
    return concat(narrows({}), ", which rules out ", stopped.object());
  }
  std::string narrows(std::span<const NodeId> /*left*/) const override { return "its " + label({}); }
  void propose(const Obstacle& obstacle, Proposals& out) const override {
    proposeOtherClasses(cluster_, pod_, claim_, out);
    proposeWiderTopology(cluster_.node(obstacle.node).labels(), out);
  }

 private:
  const api::StorageClass& storageClass() const { return *cluster_.find<api::StorageClass>(claim_.className()); }

  // Adds a term with the keys of the first, and the node's values for them.
  void proposeWiderTopology(const api::Labels& labels, Proposals& out) const {
    api::TopologySelectorTerm term = storageClass().allowedTopologies.front();
    doc::TreeWriter item;
    bool complete = true;
    item.object([&] {
      item.key("matchLabelExpressions").array([&] {
        for (api::TopologyRequirement& label : term.matchLabelExpressions) {
          complete = complete && labels.contains(label.key);
          label.values = {labels.get(label.key)};
          item.object([&] {
            item.field("key", label.key);
            item.field("values", label.values);
          });
        }
      });
    });
    if (!complete) return;
    out.push_back({Action::LoosenClaim,
                   concat("Let storage class ", claim_.className(), " provision in ", placeOfTerm(term), " too"),
                   {Patch{storageClass(), {Op::append("allowedTopologies", item.take())}}},
                   0.7,
                   "Only if its driver can make volumes there. It holds for all the class's new claims."});
  }
};

// `amount` is the largest volume that the driver offers on the node.
class StorageShort final : public LateClaimCause {
 public:
  StorageShort(const Cycle& cycle, const api::PersistentVolumeClaim& claim)
      : LateClaimCause(Topic::Storage, cycle, claim) {}

  Obstacle on(const api::Labels& labels) const {
    std::int64_t most = 0;
    while (const auto* larger = findCapacity(cluster_, claim_.className(), labels, most + 1)) {
      most = larger->limit()->value();
    }
    return {.shortfall = shortfallOf(most), .amount = most};
  }

  std::string label(Obstacles obstacles) const override {
    return concat(name(), ": needs ", needs(), ", ", offer(obstacles), " free");
  }
  std::string stops(const Stopped& stopped) const override {
    return concat("its ", name(), " needs ", needs(), " of class ", claim_.className(), ", and ",
                  stopped.nodes("reports ", "report "), offer(stopped.obstacles), " free");
  }
  void propose(const Obstacle& obstacle, Proposals& out) const override {
    proposeSmallerClaim(pod_, claim_, obstacle.amount, out);
    proposeOtherClasses(cluster_, pod_, claim_, out);
    proposeMoreStorage(cluster_.node(obstacle.node), out);
  }

 private:
  // The edit is what the driver would then report. The scheduler checks each claim alone, but all need the room.
  void proposeMoreStorage(const api::Node& node, Proposals& out) const {
    const Symbol* host = node.labels().find(api::kHostnameLabel);
    if (host == nullptr) return;
    api::Quantity total;
    for (const api::PersistentVolumeClaim* claim : claimsOfPod(cluster_, pod_).late) {
      if (claim->className() == claim_.className()) total += claim->request();
    }
    auto report = std::make_shared<api::CsiStorageCapacity>();
    report->metadata = {.name = Symbol(concat("new-", claim_.metadata.name)), .ns = claim_.metadata.ns};
    report->storageClassName = claim_.className();
    report->nodeTopology.emplace().matchLabels[api::kHostnameLabel] = *host;
    report->capacity = total;
    out.push_back(
        {Action::SupplyVolume,
         concat("Make room for ", toString(total), " of class ", claim_.className(), " on ", node.metadata.name),
         {Otherwise{{Put{std::move(report)}}}},
         0.7,
         "Grow the storage behind the class, or delete unused volumes; its driver then reports the room."});
  }

  static std::string offer(Obstacles obstacles) {
    std::int64_t most = 0;
    for (const Obstacle& obstacle : obstacles) most = std::max(most, obstacle.amount);
    return most == 0 ? "none" : concat(obstacles.size() == 1 ? "" : "at most ", amountText(api::kStorage, most));
  }
};

// The class has no provisioner.
class NoVolumeSuits final : public LateClaimCause {
 public:
  NoVolumeSuits(const Cycle& cycle, const api::PersistentVolumeClaim& claim)
      : LateClaimCause(Topic::Storage, cycle, claim), volumes_(cycle.cluster, claim) {}

  // Every node is asked, and only the order of nodes depends on it, so the few largest volumes will do.
  Obstacle on(const api::Labels& labels) const {
    for (std::size_t i = 0; i < std::min(spare_.size(), kMostVolumesTried); ++i) {
      if (spare_[i]->reaches(labels)) return {.shortfall = shortfallOf(spare_[i]->size().value())};
    }
    return {.shortfall = 1.1};
  }

  std::string label(Obstacles /*obstacles*/) const override { return concat("no free volume suits ", name()); }
  std::string onNode(const Obstacle& obstacle) const override {
    const std::vector<const api::PersistentVolume*> spare = spareOn(obstacle.node);
    if (spare.empty()) return concat("no free volume of class ", claim_.className());
    return concat("volume ", spare[0]->metadata.name, ' ', volumes_.flawOf(*spare[0]));
  }

  std::string stops(const Stopped& stopped) const override {
    std::string why = !volumes_.classHasAny() ? "the class has no volumes" : "all the class's volumes are in use";
    if (!spare_.empty()) why = concat("no free volume on ", stopped.object(), " suits it");
    return concat("its ", name(), " needs ", needs(), " of class ", claim_.className(),
                  ", which has no provisioner, and ", why);
  }

  void addBackground(Obstacles obstacles, Background& out) const override {
    volumes_.addNearMiss(spareOn(obstacles[0].node), out);
  }

  void propose(const Obstacle& obstacle, Proposals& out) const override {
    const api::Node& node = cluster_.node(obstacle.node);
    for (const api::PersistentVolume* volume : spareOn(obstacle.node)) {
      if (!volume->spec.claimRef) proposeSmallerClaim(pod_, claim_, volume->size().value(), out);
      if (volume->status.phase == "Released") out.push_back(reusing(*volume));
      if (api::misfitOf(*volume, claim_) == api::Misfit::AccessMode) out.push_back(offeringModes(*volume));
    }
    proposeOtherClasses(cluster_, pod_, claim_, out);
    const Symbol* host = node.labels().find(api::kHostnameLabel);
    if (host == nullptr) return;
    out.push_back({Action::SupplyVolume,
                   concat("Add a volume of ", needs(), " on ", node.metadata.name, " for ", name()),
                   {bindingNewVolume(cluster_, claim_,
                                     api::Requirement{api::kHostnameLabel, api::SelectorOperator::In, {*host}})},
                   0.4,
                   concat("That is a disk on the machine, and a PersistentVolume of class ", claim_.className(), '.')});
  }

 private:
  static constexpr std::size_t kMostVolumesTried = 16;

  // The largest few that the node can reach.
  std::vector<const api::PersistentVolume*> spareOn(NodeId node) const {
    const api::Labels& labels = cluster_.node(node).labels();
    std::vector<const api::PersistentVolume*> found;
    for (std::size_t i = 0; i < spare_.size() && found.size() < kMostVolumesTried; ++i) {
      if (spare_[i]->reaches(labels)) found.push_back(spare_[i]);
    }
    return found;
  }

  static Proposal reusing(const api::PersistentVolume& volume) {
    const Put available = edited(volume, [](api::PersistentVolume& copy) {
      copy.spec.claimRef.reset();
      copy.status.phase = Symbol("Available");
    });
    return {Action::MendClaim,
            concat("Make the Released volume ", volume.metadata.name, " available again"),
            {Patch{volume, {Op::remove("spec/claimRef")}}, Otherwise{{available}}},
            0.6,
            "The pod then sees the data that its last claim left."};
  }

  Proposal offeringModes(const api::PersistentVolume& volume) const {
    std::vector<Symbol> modes = volume.spec.accessModes;
    for (const Symbol mode : claim_.spec.accessModes) addOnce(modes, mode);
    if (contains(modes, Symbol("ReadWriteOncePod"))) modes = claim_.spec.accessModes;  // it bears no other beside it
    return {Action::LoosenClaim,
            concat("Let volume ", volume.metadata.name, " offer ", join(claim_.spec.accessModes, " and ")),
            {Patch{volume, {Op::set("spec/accessModes", modes)}}},
            0.5,
            "Only if its storage can be used so."};
  }

  StaticVolumes volumes_;
  const std::vector<const api::PersistentVolume*>& spare_ = volumes_.spare();
};

}  // namespace

void reportLateClaim(const Cycle& cycle, VolumePlan::Blocked late, const api::Labels& nodeLabels, Evidence& out) {
  using enum VolumePlan::Snag;
  if (late.snag == None) return;
  const api::PersistentVolumeClaim& claim = *late.claim;
  const Evidence::Key key{claim.metadata.name};
  if (late.snag == OtherNodeSelected) out.add<ProvisionedElsewhere>(key, {}, cycle, claim);
  if (late.snag == TopologyNotAllowed) out.add<OutsideClassTopology>(key, {}, cycle, claim);
  if (late.snag == NoCapacity) {
    const auto& cause = out.cause<StorageShort>(key, cycle, claim);
    out.add(cause, cause.on(nodeLabels));
  }
  if (late.snag == NoVolumeAndNoProvisioner) {
    const auto& cause = out.cause<NoVolumeSuits>(key, cycle, claim);
    out.add(cause, cause.on(nodeLabels));
  }
}

}  // namespace ksched::plugins
