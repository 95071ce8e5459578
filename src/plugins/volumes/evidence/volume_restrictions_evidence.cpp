#include "base/symbol.h"
#include "cluster/volume_users.h"
#include "evidence/change.h"
#include "evidence/evidence.h"
#include "evidence/wording.h"
#include "framework/cycle.h"
#include "plugins/vacating/vacating.h"
#include "plugins/volumes/volume_restrictions.h"

namespace ksched::plugins {
namespace {

// A ReadWriteOncePod claim that `user` has.
class ClaimInUse final : public Cause {
 public:
  ClaimInUse(const Cycle& cycle, Symbol claim, PodId user)
      : Cause(Topic::Storage), cycle_(cycle), claim_(claim), user_(user) {}

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("claim ", claim_, " is in use by ", holderName(cycle_.cluster.pod(user_)));
  }
  std::string stops(const Stopped& /*stopped*/) const override {
    return concat("its ", label({}), ", and ReadWriteOncePod allows one pod only");
  }

  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    // A user that is moved takes the claim along.
    if (cycle_.cluster.pod(user_).terminating()) proposeVacating(cycle_, {user_}, 0.5, out);
  }

 private:
  bool shapeNewNode(const Obstacle& /*obstacle*/, AddNodes& /*out*/) const override { return false; }

  const Cycle& cycle_;
  Symbol claim_;
  PodId user_;
};

// `pod` has the disk on the node.
class DiskInUse final : public Cause {
 public:
  DiskInUse(const Cycle& cycle, Symbol disk) : Cause(Topic::Storage), cycle_(cycle), disk_(disk) {}

  std::string label(Obstacles obstacles) const override {
    return concat("disk ", disk_, " is mounted by ", obstacles.size() == 1 ? "" : "pods such as ",
                  holderName(cycle_.cluster.pod(obstacles[0].pod)));
  }
  std::string stops(const Stopped& stopped) const override {
    return concat("on ", stopped.object(), ", its ", label(stopped.obstacles));
  }
  void propose(const Obstacle& obstacle, Proposals& out) const override {
    proposeVacating(cycle_, {obstacle.pod}, 0.5, out);
  }

 private:
  const Cycle& cycle_;
  Symbol disk_;
};

}  // namespace

void RestrictionFilter::explain(NodeId node, const Occupancy& occupancy, Evidence& out) const {
  const Cluster& cluster = cycle_.cluster;
  for (const Occupancy::Resident resident : occupancy.pods) {
    if (const api::Volume* volume = hasDisks_ ? conflictingDisk(cycle_.pod, cluster.pod(resident.id)) : nullptr) {
      out.add<DiskInUse>({volume->disk->id}, {.shortfall = 0.7, .pod = resident.id, .evictable = true}, cycle_,
                         volume->disk->id);
    }
  }
  for (const Symbol claim : singlePodClaims_) {
    const std::vector<PodId> users = cluster.index<VolumeUsers>().podsNaming({cycle_.pod.metadata.ns, claim});
    if (users.empty()) continue;
    const bool here = cluster.nodeOf(users[0]) == node;
    out.add<ClaimInUse>({claim}, {.shortfall = here ? 0.5 : 1, .evictable = here}, cycle_, claim, users[0]);
  }
}

}  // namespace ksched::plugins
