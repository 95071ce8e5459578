#pragma once

#include "framework/cycle.h"

namespace ksched::plugins {

class VolumeRestrictions final : public Plugin {
 public:
  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  void explainRefusal(const Context& context, PodId pod, Evidence& out) const override;
  Prepared filterWithoutPreFilter(const Cycle& cycle, Effects& effects) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;
};

class RestrictionFilter final : public FilterOf<RestrictionFilter> {
 public:
  enum Detail : std::uint8_t { kDiskInUse, kClaimInUse };

  // `singlePodClaims` are the names of the pod's ReadWriteOncePod claims.
  RestrictionFilter(const Cycle& cycle, std::vector<Symbol> singlePodClaims);

  bool hasNothingToCheck() const { return !hasDisks_ && claimsInUse_ == 0; }
  Verdict check(NodeId node, const Occupancy& occupancy) const override;
  std::vector<std::string> reasons(Verdict verdict) const override;
  void explain(NodeId node, const Occupancy& occupancy, Evidence& out) const override;
  void adjust(PodId pod, NodeId node, int delta) override;

 private:
  const Cycle& cycle_;
  std::vector<Symbol> singlePodClaims_;
  int claimsInUse_ = 0;
  bool hasDisks_ = false;
};

// The first of the pod's inline disks that it cannot share with `other`, or null.
const api::Volume* conflictingDisk(const api::Pod& pod, const api::Pod& other);

}  // namespace ksched::plugins
