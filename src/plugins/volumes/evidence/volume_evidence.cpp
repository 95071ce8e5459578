// Why a node cannot reach the volumes that a pod's claims are bound to.
#include <algorithm>

#include "api/selector.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/symbol.h"
#include "base/text.h"
#include "evidence/change.h"
#include "evidence/evidence.h"
#include "evidence/names.h"
#include "evidence/patch.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "plugins/volumes/evidence/claim_evidence.h"
#include "plugins/volumes/evidence/claim_proposals.h"
#include "plugins/volumes/evidence/late_claim_evidence.h"
#include "plugins/volumes/volume_binding.h"
#include "plugins/volumes/volume_zone.h"

namespace ksched::plugins {
namespace {

// "in zone north-c", "on node wk-1".
std::string placed(const std::string& place) { return concat(place.starts_with("node") ? "on " : "in ", place); }

// Of the labels that a volume requires, the first that suffices: every node that has it can reach the volume.
std::optional<api::Requirement> findConfinement(const Cluster& cluster, const api::PersistentVolume& volume) {
  const std::optional<api::NodeSelector>& affinity = volume.spec.nodeAffinity;
  if (affinity && affinity->nodeSelectorTerms.size() != 1) return std::nullopt;
  std::vector<api::Requirement> required;
  if (affinity) required = affinity->nodeSelectorTerms[0].matchExpressions;
  for (const ZoneLimit& limit : zoneLimitsOf(volume)) {
    required.push_back({limit.key, api::SelectorOperator::In, limit.values});
  }
  // A zone says more than its region.
  std::stable_partition(required.begin(), required.end(),
                        [](const auto& one) { return domainNoun(one.key) != "region"; });
  for (const api::Requirement& label : required) {
    const auto belies = [&](NodeId node) {
      const api::Labels& labels = cluster.node(node).labels();
      return label.matches(labels) && !volume.reaches(labels);
    };
    if (label.op != api::SelectorOperator::In) continue;
    if (std::none_of(cluster.nodeOrder().begin(), cluster.nodeOrder().end(), belies)) return label;
  }
  return std::nullopt;
}

// A bound claim's volume, by its node affinity or its zone labels. The two say the same, so they are one obstacle.
class VolumeElsewhere final : public Cause {
 public:
  VolumeElsewhere(const Cycle& cycle, const api::PersistentVolumeClaim& claim)
      : Cause(Topic::Volume),
        cycle_(cycle),
        claim_(claim),
        volume_(cycle.cluster.find<api::PersistentVolume>(claim.spec.volumeName)),
        alone_(cycle.cluster, {&claim}, {}) {
    if (volume_ != nullptr) confinement_ = findConfinement(cycle.cluster, *volume_);
  }

  VolumePlan::Snag snagOn(NodeId node) const { return alone_.plan(node).bound.snag; }

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("the volume of ", claim_.metadata.name, " is ", placed(place()));
  }
  std::string stops(const Stopped& stopped) const override {
    const std::vector<NodeId>& nodes = cycle_.cluster.nodeOrder();
    const bool reachable = !volume_->spec.nodeAffinity || std::any_of(nodes.begin(), nodes.end(), [&](NodeId node) {
      return snagOn(node) == VolumePlan::Snag::None;
    });
    if (!reachable && !confinement_) return narrows({}) + ", and there is no such node";
    if (reachable) return concat(label({}), ", out of reach of ", stopped.object());
    return concat(narrows({}),
                  keyOfPlace() == api::kHostnameLabel ? ", which is not in the cluster" : ", which has no node");
  }
  std::string narrows(std::span<const NodeId> /*left*/) const override {
    const bool several = claimsOfPod(cycle_.cluster, cycle_.pod).bound.size() > 1;
    return concat(several ? concat("the volume of ", claim_.metadata.name) : "its volume", " ties it to ", place());
  }

  bool shapeNewNode(const Obstacle& /*obstacle*/, AddNodes& out) const override {
    if (!confinement_ || confinement_->values.empty() || keyOfPlace() == api::kHostnameLabel) return false;
    for (const Symbol key : {keyOfPlace(), keyOfPlace().text().ends_with("/zone") ? api::kZoneLabel : keyOfPlace()})
      out.differences.push_back(Op::set(Path("metadata/labels") / key, confinement_->values[0]));
    addOnce(out.needs, concat(keyOfPlace(), '=', confinement_->values[0]));
    return true;
  }

 private:
  Symbol keyOfPlace() const { return confinement_ ? confinement_->key : api::kHostnameLabel; }
  std::string place() const {
    if (confinement_) return placeName(confinement_->key, confinement_->values);
    return "nodes with " + toString(volume_->spec.nodeAffinity.value_or(api::NodeSelector()));
  }

  const Cycle& cycle_;
  const api::PersistentVolumeClaim& claim_;
  const api::PersistentVolume* volume_;  // if it is missing, only snagOn() is asked
  VolumePlanner alone_;
  std::optional<api::Requirement> confinement_;
};

}  // namespace

void BindingFilter::explain(NodeId node, const Occupancy& /*occupancy*/, Evidence& out) const {
  const VolumePlan found = plan(node);
  // The plan stops at the first bound claim that fails, so each is asked alone.
  for (const api::PersistentVolumeClaim* claim : claimsOfPod(cycle_.cluster, cycle_.pod).bound) {
    const auto& elsewhere = out.cause<VolumeElsewhere>({claim->metadata.name}, cycle_, *claim);
    const VolumePlan::Snag snag = elsewhere.snagOn(node);
    if (snag == VolumePlan::Snag::OutOfReach) out.add(elsewhere, {});
    if (snag == VolumePlan::Snag::VolumeMissing) reportVolumeGone(cycle_.cluster, *claim, out);
  }
  reportLateClaim(cycle_, found.late, cycle_.cluster.node(node).labels(), out);
}

void ZoneFilter::explain(NodeId node, const Occupancy& occupancy, Evidence& out) const {
  const Symbol volume = limits_[check(node, occupancy).detail].volume;
  for (const api::PersistentVolumeClaim* claim : claimsOfPod(cycle_.cluster, cycle_.pod).bound) {
    if (claim->spec.volumeName == volume) out.add<VolumeElsewhere>({claim->metadata.name}, {}, cycle_, *claim);
  }
}

}  // namespace ksched::plugins
