#pragma once

#include <string>
#include <utility>
#include <vector>

#include "api/plugin_args.h"
#include "framework/cycle.h"
#include "framework/filter.h"
#include "plugins/volumes/volume_planner.h"

namespace ksched::plugins {

class VolumeBinding final : public Plugin {
 public:
  explicit VolumeBinding(api::VolumeBindingArgs args) : args_(std::move(args)) {}

  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  void explainRefusal(const Context& context, PodId pod, Evidence& out) const override;
  Prepared filterWithoutPreFilter(const Cycle& cycle, Effects& effects) const override;
  Scored score(const Cycle& cycle, std::span<const NodeId> nodes, std::span<std::int64_t> scores) const override;
  Status reserve(const Cycle& cycle, NodeId node, Edits& edits) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;

 private:
  api::VolumeBindingArgs args_;
};

// A pod's claims by how they get their volume.
struct PodClaims {
  VolumePlanner::Claims bound;
  VolumePlanner::Claims late;       // wait for the pod's node
  VolumePlanner::Claims immediate;  // should have been bound by now
  std::string whyUnusable;          // the scheduler's words for the first ClaimFault; the lists are then empty
};

PodClaims claimsOfPod(const Cluster& cluster, const api::Pod& pod);

// A verdict's detail has the snag of the bound claims in its second byte, and that of the late ones in its first.
class BindingFilter final : public FilterOf<BindingFilter> {
 public:
  BindingFilter(const Cycle& cycle, const PodClaims& claims)
      : cycle_(cycle), planner_(cycle.cluster, claims.bound, claims.late), hasLateClaims_(!claims.late.empty()) {}

  bool hasLateClaims() const { return hasLateClaims_; }

  VolumePlan plan(NodeId node) const { return planner_.plan(node); }
  Verdict check(NodeId node, const Occupancy& occupancy) const override;
  void sift(Candidates& candidates) const override;
  std::vector<std::string> reasons(Verdict verdict) const override;
  void explain(NodeId node, const Occupancy& occupancy, Evidence& out) const override;

 private:
  const Cycle& cycle_;
  VolumePlanner planner_;
  bool hasLateClaims_;
  mutable const api::PersistentVolumeClaim* unsupported_ = nullptr;  // the claim behind an Error
};

}  // namespace ksched::plugins
