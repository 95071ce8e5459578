#include "plugins/gangs/koordinator.h"

#include <algorithm>
#include <optional>
#include <string>

#include "plugins/gangs/gang_rules.h"
#include "plugins/gangs/koordinator_groups.h"
#include "plugins/gangs/koordinator_round.h"

namespace ksched::plugins {
namespace {

// The one pod of a group that PreEnqueue has let into the queue, under the group's ID. Not in the API.
struct GangRepresentative : api::ObjectOf<GangRepresentative> {
  static constexpr api::Kind kKind{"internal.kschedctl/v1", "GangRepresentative", "", false};

  PodId pod;
};

const GangRound* latestRound(const Cluster& cluster, const Effects& effects) {
  return currentState(effects, cluster.find<GangRound>(Symbol()), {});
}

template <class Modify>
void reviseRound(const Cluster& cluster, Effects& effects, Modify change) {
  reviseState(effects, cluster.find<GangRound>(Symbol()), {}, change);
}

std::string goList(const std::vector<Symbol>& names) { return concat('[', join(names, " "), ']'); }

// Whether every gang of the group is declared and has enough members.
Status basicCheck(const Cluster& cluster, const Gang& gang, const api::Pod& pod) {
  const api::GangSettings* settings = declaredSettings(cluster, gang);
  if (settings == nullptr) {
    return gangRefusal(concat("gang has not init, gangName: ", toString(gang.key), ", podName: ", toString(pod.key())));
  }
  std::vector<Symbol> absent;
  std::vector<Symbol> uninitialized;
  bool tooFew = false;
  for (const Symbol id : settings->groups) {
    if (const Gang* other = groupedGang(cluster, id); other == nullptr) {
      absent.push_back(id);
    } else if (const api::GangSettings* its = declaredSettings(cluster, *other); its == nullptr) {
      uninitialized.push_back(id);
    } else {
      tooFew = tooFew || other->size() < its->minMember;
    }
  }
  std::vector<std::string> parts;
  if (!absent.empty()) parts.push_back(concat("memberGangs ", goList(absent), " doesn't exists"));
  if (!uninitialized.empty()) parts.push_back(concat("memberGangs ", goList(uninitialized), " has not init"));
  if (tooFew) parts.push_back(concat("memberGangs ", goList(settings->groups), " child pod not collect enough"));
  if (parts.empty()) return {};
  return gangRefusal(concat("gangGroup ", goList(settings->groups), " basic check: ", join(parts, ", "),
                            ", current gang: ", toString(gang.key), ", podName: ", toString(pod.key())));
}

// Koordinator builds this text from the nodes' statuses alone, so it counts a PreFilter rejection once for each node.
std::string fitMessage(const Cycle& cycle, const Failure& failure) {
  if (!failure.preFilter.rejected()) return failure.message;
  const std::size_t nodes = cycle.cluster.nodeCount();
  std::vector<std::string> counts;
  for (const std::string& reason : failure.preFilter.reasons) counts.push_back(concat(nodes, ' ', reason));
  std::sort(counts.begin(), counts.end());
  return concat("0/", nodes, " nodes are available: ", join(counts, ", "), '.');
}

std::size_t waitingIn(const Cluster& cluster, const std::vector<Symbol>& groups) {
  std::size_t count = 0;
  for (const Gang* gang : groupedGangs(cluster, groups)) count += gang->waiting.size();
  return count;
}

}  // namespace

Koordinator::Koordinator(const api::CoschedulingArgs& args)
    : defaultTimeout_(args.defaultTimeout.value_or(minutes(10))),
      defaultMatchPolicy_(
          api::parseMatchPolicy(args.defaultMatchPolicy.value_or(Symbol())).value_or(api::MatchPolicy::OnceSatisfied)) {
}

bool Koordinator::satisfied(const Cluster& cluster, const Gang& gang) const {
  const api::GangSettings* settings = declaredSettings(cluster, gang);
  if (settings == nullptr || matchPolicy(*settings) != api::MatchPolicy::OnceSatisfied) return false;
  const std::vector<const Gang*>& group = cluster.index<Gangs>().declaring(settings->groupId);
  return std::any_of(group.begin(), group.end(), [](const Gang* other) { return other->bound > 0; });
}

const Gang* Koordinator::enforcedGang(const Cluster& cluster, const api::Pod& pod) const {
  const Gang* gang = gangOf(cluster, pod, api::Dialect::Koordinator);
  return gang != nullptr && !satisfied(cluster, *gang) ? gang : nullptr;
}

Status Koordinator::preEnqueue(const Context& context, PodId pod, Effects& effects) const {
  const Cluster& cluster = context.cluster;
  const Gang* gang = enforcedGang(cluster, cluster.pod(pod));
  if (gang == nullptr) return {};
  if (Status refusal = basicCheck(cluster, *gang, cluster.pod(pod)); !refusal.ok()) return refusal;

  const Symbol groupId = declaredSettings(cluster, *gang)->groupId;
  const auto* chosen = cluster.find<GangRepresentative>(groupId);
  if (chosen != nullptr && chosen->pod != pod && cluster.exists(chosen->pod) && cluster.pod(chosen->pod).pending()) {
    return gangRefusal(concat("representative pod ", toString(cluster.pod(chosen->pod).key()), " of gangGroupID ",
                              groupId, " already exists"));
  }
  reviseState(effects, chosen, {{}, groupId}, [&](GangRepresentative& representative) { representative.pod = pod; });
  return {};
}

PodId Koordinator::nextPod(const Context& context, Effects& effects) const {
  const Cluster& cluster = context.cluster;
  const GangRound* stored = latestRound(cluster, effects);
  if (stored == nullptr || !stored->active) return {};

  GangRound round = *stored;
  PodId next;
  while (round.active && !next) {
    if (round.tried == round.order.size()) {
      rejectGroup(cluster, *round.groups, "all pending pods is already been attempted", effects);
      round = nextRound(cluster, round);
    } else if (const PodId id = round.order[round.tried++]; cluster.exists(id)) {
      // A waiter that was rejected just now is pending again by its turn.
      if (cluster.pod(id).pending() || (cluster.pod(id).assumed && round.waitersRejected)) next = id;
    }
  }
  reviseRound(cluster, effects, [&](GangRound& latest) { latest = round; });
  return next;
}

Status Koordinator::beforePreFilter(const Cycle& cycle, Effects& effects) const {
  const Gang* gang = enforcedGang(cycle.cluster, cycle.pod);
  if (gang == nullptr) return {};
  const api::GangSettings* settings = declaredSettings(cycle.cluster, *gang);
  const GangRound* round = latestRound(cycle.cluster, effects);
  const bool inRound = round != nullptr && round->active;
  Status refusal = basicCheck(cycle.cluster, *gang, cycle.pod);
  if (!inRound && settings != nullptr)
    effects.edits.emplace_back(Remove{&GangRepresentative::kKind, {{}, settings->groupId}});
  if (!refusal.ok()) return refusal;

  if (!inRound) {
    reviseRound(cycle.cluster, effects, [&](GangRound& latest) { latest = firstRound(cycle, *settings); });
    return {};
  }
  return round->failure.empty() ? Status() : gangRefusal(round->failure.str());
}

void Koordinator::afterPostFilter(const Cycle& cycle, const Failure& failure, Effects& effects) const {
  const Gang* gang = enforcedGang(cycle.cluster, cycle.pod);
  const api::GangSettings* settings = gang != nullptr ? declaredSettings(cycle.cluster, *gang) : nullptr;
  if (settings == nullptr) return;
  const bool strict = settings->mode == api::GangMode::Strict;
  const std::string pod = goQuoted(toString(cycle.pod.key()));

  std::string reason;
  if (const GangRound* round = latestRound(cycle.cluster, effects); round == nullptr || !round->active) {
    reason = concat("gets rejected due to member pod ", pod, " is unschedulable");
  } else if (!round->failure.empty()) {
    reason = round->failure.str();
  } else {
    reason = concat("GangGroup ", goQuoted(round->groupId.text()), " gets rejected due to member Pod ", pod,
                    " is unschedulable with reason ", goQuoted(fitMessage(cycle, failure)),
                    ", alreadyWaitForBound: ", waitingIn(cycle.cluster, *round->groups));
    reviseRound(cycle.cluster, effects, [&](GangRound& latest) {
      latest.culprit = cycle.podId;
      latest.failure = Symbol(reason);
      latest.waitersRejected = strict;
    });
  }
  if (strict) rejectGroup(cycle.cluster, settings->groups, reason, effects);
}

std::optional<std::int64_t> Koordinator::quorum(const Cluster& cluster, const Gang& gang) const {
  const api::GangSettings* settings = declaredSettings(cluster, gang);
  if (settings == nullptr) return std::nullopt;
  if (satisfied(cluster, gang)) return 0;
  const bool boundMembersCount = matchPolicy(*settings) == api::MatchPolicy::WaitingAndRunning;
  return std::int64_t{settings->minMember} + (boundMembersCount ? 0 : gang.bound);
}

PermitResult Koordinator::permit(const Cycle& cycle, NodeId /*node*/, Effects& effects) const {
  const Cluster& cluster = cycle.cluster;
  const Gang* gang = gangOf(cluster, cycle.pod, api::Dialect::Koordinator);
  const api::GangSettings* settings = gang != nullptr ? declaredSettings(cluster, *gang) : nullptr;
  if (settings == nullptr) return {};

  const bool complete = std::all_of(settings->groups.begin(), settings->groups.end(), [&](Symbol id) {
    const Gang* other = groupedGang(cluster, id);
    const std::optional<std::int64_t> needed = other != nullptr ? quorum(cluster, *other) : std::nullopt;
    return needed && other->assigned() + (other == gang ? 1 : 0) >= *needed;
  });
  if (const GangRound* round = latestRound(cluster, effects); round != nullptr) {
    reviseRound(cluster, effects, [&](GangRound& latest) {
      latest.active = latest.active && !complete;
      latest.waitersRejected = false;
    });
  }
  if (!complete) return waitAtPermit(waitingTime(*settings));
  for (const Symbol id : settings->groups) allowWaiters(*groupedGang(cluster, id), effects);
  return {};
}

void Koordinator::unreserve(const Context& context, PodId pod, Effects& effects) const {
  const Cluster& cluster = context.cluster;
  const Gang* gang = enforcedGang(cluster, cluster.pod(pod));
  const api::GangSettings* settings = gang != nullptr ? declaredSettings(cluster, *gang) : nullptr;
  if (settings == nullptr || settings->mode != api::GangMode::Strict) return;
  // Each waiter that one failure rejects comes here, and would reject all the others again.
  const GangRound* round = latestRound(cluster, effects);
  if (round != nullptr && round->waitersRejected && round->groupId == settings->groupId) return;
  rejectGroup(cluster, settings->groups,
              concat("Gang ", goQuoted(toString(gang->key)), " gets rejected due to Pod ",
                     goQuoted(cluster.pod(pod).metadata.name.text()), " in Unreserve"),
              effects);
}

}  // namespace ksched::plugins
