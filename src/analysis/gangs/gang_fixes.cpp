#include "analysis/gangs/gang_fixes.h"

#include <algorithm>
#include <cstdint>
#include <set>

#include "analysis/causes/victims.h"
#include "analysis/fixes/checked_fix.h"
#include "analysis/gangs/gang_proposals.h"
#include "api/pod.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/pod_order.h"
#include "outcome/outcome.h"
#include "plugins/gangs/flaw_proposals.h"
#include "plugins/gangs/gang_flaws.h"
#include "plugins/gangs/koordinator_groups.h"
#include "plugins/gangs/quorum.h"

namespace ksched::analysis {
namespace {

constexpr std::size_t kMostGangRivals = 80;

class GangGoal final : public Goal {
 public:
  GangGoal(const scheduler::Scheduler& scheduler, const Profile& profile, const Cluster& cluster, const Gang& gang,
           const GangOutlook& outlook)
      : scheduler_(scheduler),
        gang_(gang),
        outlook_(outlook),
        profile_(profile),
        plain_(withoutGangRules(scheduler, cluster, cluster.pendingPods())),
        boundAtStart_(gang.bound) {}

  Probe probe(Cluster& cluster, const FixSteps& steps) override {
    if (std::vector<plugins::GangFlaw> flaws = plugins::flawsOf(cluster, profile_, gang_); !flaws.empty()) {
      return {.proposals = std::move(flaws[0].proposals)};
    }
    if (!steps.empty()) {
      const Transaction trial(cluster);
      if (Probe result = run(cluster); result.reached || steps.size() == kMostStepsInAFix) return result;
    }
    const Transaction settled(cluster);
    cluster.applyAll(outlook_.edits);
    Probe failure;
    const GangRoom* known = steps.empty() && outlook_.room ? &*outlook_.room : nullptr;
    if (const Gang* partner = propose(cluster, gang_, known, failure.proposals)) {
      propose(cluster, *partner, nullptr, failure.proposals);
    }
    return failure;
  }

  // Any pending pod of no lower priority may go first, also one of another scheduler.
  std::vector<api::NamespacedName> rivals(Cluster& cluster, const Probe& /*success*/) override {
    const std::vector<PodId> own = podsThatStartWith(cluster, gang_);
    const std::set<PodId> isOwn(own.begin(), own.end());
    const std::set<PodId> isRival(outlook_.rivals.begin(), outlook_.rivals.end());  // run() has queued those
    std::vector<PodId> others = cluster.pendingPods();
    std::erase_if(others, [&](PodId id) {
      const api::Pod& other = cluster.pod(id);
      const auto isAllowed = [&](NodeId node) {
        return allowsNode(other.spec, cluster.nodeName(node), cluster.node(node).labels());
      };
      return isOwn.contains(id) || isRival.contains(id) || other.priority() < cluster.pod(own[0]).priority() ||
             std::none_of(nodesUsed_.begin(), nodesUsed_.end(), isAllowed);
    });
    if (others.empty()) return {};
    others.resize(std::min(others.size(), kMostGangRivals));

    const std::set<NodeId> wanted = nodesUsed_;
    std::vector<api::NamespacedName> first;
    for (const outcome::PodOutcome& pod :
         scheduleSome(withDefaultProfile(), cluster, others, outcome::Detail::Brief).pods) {
      if (pod.result == outcome::Result::Scheduled && wanted.contains(cluster.nodeId(pod.node)))
        first.push_back(pod.key);
    }
    return first.empty() || run(cluster).reached ? std::vector<api::NamespacedName>() : first;
  }

  std::vector<PodId> start(Cluster& cluster) override { return podsToRun(cluster); }

  Standing standing(Cluster& cluster, const FixSteps& /*steps*/) override {
    const std::int32_t needed = std::max(minimumOf(cluster, gang_).value_or(0), boundAtStart_ + 1);
    return {
        gang_.bound, std::max(needed - gang_.bound, 0),
        concat(withCommas(gang_.bound), " of ", counted(gang_.size(), "member"), gang_.bound == 1 ? " runs" : " run")};
  }

  // Members beyond the minimum may stay pending.
  bool owns(const Cluster& cluster, const api::Pod& pod) const override {
    const Gang* its = gangOf(cluster, pod, gang_.dialect);
    return its == &gang_ || (its != nullptr && contains(plugins::partnersOf(cluster, gang_), its));
  }

 private:
  std::int32_t membersWanted(const Cluster& cluster, const Gang& gang) const {
    return std::max(plugins::membersNeeded(cluster, profile_, gang), gang.bound + 1);
  }

  // Returns a gang that this one starts together with, and that lacks room itself.
  const Gang* propose(Cluster& cluster, const Gang& gang, const GangRoom* known, Proposals& out) {
    const std::int32_t needed = membersWanted(cluster, gang);
    const RoomWanted wanted = proposeRoom(plain_, cluster, gang, needed, known, out);
    if (wanted.room > gang.bound && wanted.room < needed) {
      plugins::proposeMinimum(cluster, gang, plugins::membersCounted(cluster, profile_, gang, wanted.room), out);
    }
    return wanted.shortPartner;
  }

  // A gang scheduler's configuration seldom has the profile of the default scheduler that runs beside it.
  scheduler::Scheduler withDefaultProfile() const {
    scheduler::Scheduler both = scheduler_;
    for (const Profile& standIn : plain_.profiles) {
      if (standIn.schedulerName == api::kDefaultScheduler && scheduler_.profileFor(api::Pod()) == nullptr) {
        both.profiles.push_back(standIn);
      }
    }
    return both;
  }

  std::vector<PodId> podsToRun(const Cluster& cluster) const {
    std::vector<PodId> pods = podsThatStartWith(cluster, gang_);
    for (const PodId rival : outlook_.rivals) {
      if (cluster.exists(rival) && cluster.pod(rival).pending()) pods.push_back(rival);
    }
    sortByArrival(cluster, pods);
    pods.erase(std::unique(pods.begin(), pods.end()), pods.end());
    return pods;
  }

  Probe run(Cluster& cluster) {
    const std::int32_t needed = membersWanted(cluster, gang_);
    const outcome::Outcome settled = scheduleSome(scheduler_, cluster, podsToRun(cluster), outcome::Detail::Brief);
    if (gang_.bound < needed) return {};
    nodesUsed_.clear();
    for (const outcome::PodOutcome& pod : settled.pods) {
      if (pod.result == outcome::Result::Scheduled) nodesUsed_.insert(cluster.nodeId(pod.node));
    }
    return {.reached = true, .victims = victimsOf(settled.pods)};
  }

  const scheduler::Scheduler& scheduler_;
  const Gang& gang_;
  const GangOutlook& outlook_;
  const Profile& profile_;
  const scheduler::Scheduler plain_;
  const std::int32_t boundAtStart_;
  std::set<NodeId> nodesUsed_;  // by the last run that started the gang
};

}  // namespace

Fixes fixesForGang(const scheduler::Scheduler& scheduler, const Profile& profile, Cluster& cluster, const Gang& gang,
                   const GangOutlook& outlook, std::size_t wanted) {
  GangGoal goal(scheduler, profile, cluster, gang, outlook);
  return searchFixes({.scheduler = &scheduler}, cluster, goal, wanted);
}

}  // namespace ksched::analysis
