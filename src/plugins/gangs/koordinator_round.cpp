#include "plugins/gangs/koordinator_round.h"

#include <algorithm>

#include "plugins/gangs/gang_rules.h"
#include "plugins/gangs/koordinator_groups.h"

namespace ksched::plugins {
namespace {

const Symbol kJobRejectPlugin{"JobRejectPlugin"};

}  // namespace

GangRound firstRound(const Cycle& cycle, const api::GangSettings& settings) {
  std::vector<PodId> order{cycle.podId};
  for (const Gang* gang : groupedGangs(cycle.cluster, settings.groups)) {
    for (const PodId id : pendingMembers(cycle.cluster, *gang)) {
      if (id != cycle.podId && holdupOf(cycle.profile, cycle.cluster.pod(id)) == Holdup::None) order.push_back(id);
    }
  }
  GangRound round;
  round.active = true;
  round.groupId = settings.groupId;
  round.groups = settings.groups;
  round.order = std::move(order);
  round.tried = 1;
  return round;
}

GangRound nextRound(const Cluster& cluster, const GangRound& failed) {
  GangRound round = failed;
  round.active = false;
  round.waitersRejected = true;
  if (!failed.culprit || !cluster.exists(failed.culprit)) return round;

  std::vector<PodId>& order = round.order.edit();
  const auto culprit = std::find(order.begin(), order.end(), failed.culprit);
  const auto postponed = order.end() - static_cast<std::ptrdiff_t>(failed.postponed);
  if (culprit >= postponed) return round;

  // Its like would each fail a round in its place, so they all go last at once.
  const auto alike = std::stable_partition(culprit, postponed, [&](PodId id) {
    return !cluster.exists(id) || !api::interchangeable(cluster.pod(id), cluster.pod(failed.culprit));
  });
  if (alike == culprit) return round;
  round.postponed += static_cast<std::size_t>(postponed - alike);
  std::rotate(alike, postponed, order.end());
  round.active = true;
  round.tried = 0;
  round.culprit = {};
  round.failure = {};
  return round;
}

void rejectGroup(const Cluster& cluster, const std::vector<Symbol>& groups, const std::string& reason,
                 Effects& effects) {
  for (const Gang* gang : groupedGangs(cluster, groups)) {
    for (const PodId waiter : gang->waiting) effects.reject.push_back({waiter, kJobRejectPlugin, reason});
  }
}

}  // namespace ksched::plugins
