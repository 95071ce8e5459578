#include "scheduler/gangs/group_preemption.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/lists.h"
#include "framework/pipeline.h"
#include "framework/placement.h"
#include "plugins/preemption/default_preemption.h"
#include "plugins/preemption/victim_units.h"

namespace ksched::scheduler {
namespace {

using plugins::VictimUnit;

bool victimsStillLeaving(const Cluster& cluster, const QueuedGroup& group, std::int32_t priority) {
  return std::any_of(group.members.begin(), group.members.end(), [&](PodId member) {
    const NodeId node = cluster.nodeId(cluster.pod(member).status.nominatedNodeName);
    return node && plugins::isBeingCleared(cluster, node, priority);
  });
}

// Gives victims their room back, one unit at a time, wherever the members still fit on the nodes chosen for them.
class Reprieve {
 public:
  Reprieve(Loop& loop, const Profile& profile, const GroupPlacement& placement)
      : loop_(loop), cluster_(loop.cluster()), profile_(profile) {
    for (const GroupPlacement::Member& member : placement.tried) {
      if (!member.node) continue;
      everyMember_.push_back(member.pod);
      membersOn_[member.node].push_back(member.pod);
      addSelectorsOf(cluster_.pod(member.pod));
    }
  }

  bool spares(const std::vector<std::shared_ptr<const api::Pod>>& victims) {
    std::vector<PodId> affected;
    for (const auto& victim : victims) {
      if (reachesOtherNodes(*victim)) {
        affected = everyMember_;
        break;
      }
      if (const auto here = membersOn_.find(cluster_.nodeOf(*victim)); here != membersOn_.end()) {
        affected.insert(affected.end(), here->second.begin(), here->second.end());
      }
    }
    if (!affected.empty() && !stillFit(affected, victims)) return false;
    for (const auto& victim : victims) cluster_.apply(Put{victim});
    return true;
  }

 private:
  void addSelectorsOf(const api::Pod& member) {
    const auto add = [this](const std::optional<api::LabelSelector>& selector) { addOnce(selectors_, selector); };
    for (const api::PodAffinityTerm& term : member.spec.affinity->podAntiAffinity.required) add(term.labelSelector);
    for (const api::TopologySpreadConstraint& spread : member.spec.topologySpreadConstraints) add(spread.labelSelector);
  }

  // Errs towards yes.
  bool reachesOtherNodes(const api::Pod& victim) const {
    return !victim.spec.affinity->podAntiAffinity.required.empty() ||
           std::any_of(selectors_.begin(), selectors_.end(),
                       [&](const auto& selector) { return api::matches(selector, victim.labels()); });
  }

  // A cycle tries a pod's nominated node first, and takes it if it fits.
  bool stillFit(const std::vector<PodId>& members, const std::vector<std::shared_ptr<const api::Pod>>& victims) {
    const Transaction trial(cluster_);
    for (const auto& victim : victims) cluster_.apply(Put{victim});
    std::vector<std::pair<PodId, NodeId>> lifted;
    for (const PodId member : members) {
      if (!cluster_.nodeOf(member)) continue;
      lifted.emplace_back(member, cluster_.nodeOf(member));
      cluster_.apply(unassumed(cluster_.pod(member)));
    }
    return std::all_of(lifted.begin(), lifted.end(), [&](const std::pair<PodId, NodeId>& chosen) {
      const Symbol node = cluster_.nodeName(chosen.second);
      cluster_.apply(
          edited(cluster_.pod(chosen.first), [node](api::Pod& copy) { copy.status.nominatedNodeName = node; }));
      const CycleOptions options{.runPostFilter = false, .runPermit = false};
      if (runCycle(loop_.context(profile_), chosen.first, options).node != chosen.second) return false;
      cluster_.apply(placedOn(cluster_.pod(chosen.first), node, Placed::Assumed));
      return true;
    });
  }

  Loop& loop_;
  Cluster& cluster_;
  const Profile& profile_;
  std::vector<PodId> everyMember_;
  std::unordered_map<NodeId, std::vector<PodId>> membersOn_;
  std::vector<std::optional<api::LabelSelector>> selectors_;
};

std::vector<VictimUnit> unitsBelow(const Cluster& cluster, std::int32_t priority) {
  std::vector<Occupancy::Resident> residents;
  for (const NodeId node : cluster.nodeOrder()) {
    const std::vector<Occupancy::Resident>& pods = cluster.occupancy(node).pods;
    residents.insert(residents.end(), pods.begin(), pods.end());
  }
  std::vector<VictimUnit> units = plugins::victimUnits(cluster, residents, priority);
  plugins::sortByImportance(cluster, units);
  plugins::putBreachesFirst(cluster, units);
  return units;
}

}  // namespace

std::optional<GroupPreemption> preemptForGroup(Loop& loop, const QueuedGroup& group) {
  if (group.profile.plugin<plugins::DefaultPreemption>() == nullptr) return std::nullopt;
  Cluster& cluster = loop.cluster();
  const api::Pod& first = cluster.pod(group.members.front());
  if (first.spec.preemptionPolicy == api::PreemptionPolicy::Never)
    return {{"not eligible due to preemptionPolicy=Never."}};
  if (victimsStillLeaving(cluster, group, first.priority())) {
    GroupPreemption ongoing{"ongoing preemption on nominated nodes", true};
    for (const PodId member : group.members) ongoing.nominations[member] = cluster.pod(member).status.nominatedNodeName;
    return ongoing;
  }
  const std::vector<VictimUnit> units = unitsBelow(cluster, first.priority());
  if (units.empty()) return {{"No preemption victims found for incoming preemptor"}};

  const Transaction trial(cluster);
  std::vector<std::vector<std::shared_ptr<const api::Pod>>> evicted(units.size());
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i].forEachPod([&](PodId pod) {
      evicted[i].push_back(cluster.podPtr(pod));
      cluster.apply(removed(*evicted[i].back()));
    });
  }
  const GroupPlacement placement = placeGroup(loop, group);
  if (placement.code != Code::Success) return {{join(placement.reasons, ", ")}};

  GroupPreemption found{.succeeded = true};
  Reprieve reprieve(loop, group.profile, placement);
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (!reprieve.spares(evicted[i])) units[i].forEachPod([&](PodId pod) { found.victims.push_back(pod); });
  }
  for (const GroupPlacement::Member& member : placement.tried) {
    if (member.node) found.nominations[member.pod] = cluster.nodeName(member.node);
  }
  found.message = concat("found a placement for podgroup, preempting ", found.victims.size(), " victims");
  return found;
}

}  // namespace ksched::scheduler
