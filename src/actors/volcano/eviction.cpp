
#include <algorithm>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "actors/volcano/actions.h"
#include "actors/volcano/amounts.h"
#include "actors/volcano/config.h"
#include "actors/volcano/lines.h"
#include "actors/volcano/node_tests.h"
#include "actors/volcano/session.h"
#include "actors/volcano/shares.h"
#include "api/pod.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/maps.h"
#include "base/symbol.h"
#include "cluster/ids.h"

namespace ksched::volcano {

namespace {

using Members = std::vector<Member*>;

bool isStarving(const Session& session, const Group& group) {
  return session.isEligible(group) && group.counted(Group::Counting::Starving) < group.minimum();
}

bool isCritical(const Member& member) {
  const api::Pod& pod = *member.pod;
  return pod.metadata.ns == api::kSystemNamespace || pod.spec.priorityClassName == "system-cluster-critical" ||
         pod.spec.priorityClassName == "system-node-critical";
}

bool wantsRoom(const Member& member) { return member.state == State::Pending && !member.isGated(); }

class Eviction {
 public:
  enum class Of : std::uint8_t { OtherGroups, OwnGroup, OtherQueues };

  Eviction(Session& session, Plugins& plugins) : session_(session), plugins_(plugins) {
    for (Group& group : session.groups) {
      for (Member& member : group.members) {
        if (member.node && member.pod->metadata.annotations->get(Symbol("volcano.sh/preemptable")) != "false")
          residents_[member.node].push_back(&member);
      }
    }
  }

  // All is undone unless the group then reaches its minimum.
  void feed(Group& group, Of whom) {
    const std::size_t start = session_.mark();
    for (Member& member : group.members) {
      if (wantsRoom(member) && isStarving(session_, group)) makeRoom(member, whom);
    }
    if (!session_.isPipelined(group)) session_.undoTo(start);
  }

  bool makeRoom(Member& member, Of whom) {
    if (member.pod->spec.preemptionPolicy == api::PreemptionPolicy::Never ||
        (whom == Of::OtherQueues && !queueAllows(session_, member)))
      return false;
    for (const NodeId node : nodesToTry(member, whom)) {
      const Members prospects = prospectsOn(node, member, whom);
      if (whom == Of::OtherQueues && prospects.empty()) continue;
      const auto hasRoom = [&] {
        return session_.lackOn(node, member, false).empty() &&
               (whom == Of::OtherQueues || queueAllows(session_, member));
      };
      const std::size_t start = session_.mark();
      for (Member* victim : victimsAmong(prospects, member, whom)) {
        if (!hasRoom()) session_.evict(*victim);
      }
      if (hasRoom()) {
        member.isNominated = session_.mark() > start;
        session_.place(member, node, State::Pipelined);
        return true;
      }
      session_.undoTo(start);
    }
    return false;
  }

 private:
  std::vector<NodeId> nodesToTry(const Member& member, Of whom) const {
    const NodeTest test(session_, plugins_, member);
    const NodeId nominated = session_.cluster.nodeId(member.pod->status.nominatedNodeName);
    if (!test.earlyFailure().empty() ||
        (whom != Of::OtherQueues && member.wasTested && nominated && test.predicates(nominated).passes()))
      return {};
    return test.ranked(test.search([&](NodeId node) { return !test.predicates(node).isUnresolvable; }));
  }

  Members prospectsOn(NodeId node, const Member& member, Of whom) const {
    Members prospects = entryOrEmpty(residents_, node);
    std::erase_if(prospects, [&](const Member* other) {
      const bool sharesQueue = other->group->queue == member.group->queue;
      if (whom == Of::OtherQueues)
        return other->state != State::Running || sharesQueue || !other->group->queue->object->reclaimable;
      return (other->state != State::Running && other->state != State::Bound) ||
             (member.isBestEffort && !other->isBestEffort) || !sharesQueue ||
             (other->group == member.group) != (whom == Of::OwnGroup);
    });
    return prospects;
  }

  // Unset if the plugin has no say.
  static std::optional<Members> choiceOf(const Config::Plugin& plugin, const Members& prospects, const Member& member,
                                         Of whom) {
    const bool reclaims = whom == Of::OtherQueues;
    const bool hasSay =
        plugin.name == "conformance" || plugin.name == "gang" || plugin.name == (reclaims ? "proportion" : "priority");
    if (!hasSay || (!reclaims && !plugin.choosesVictims)) return std::nullopt;
    std::unordered_map<const Group*, std::int64_t> lost;
    std::unordered_map<const Queue*, Amounts> held;
    Members chosen;
    std::ranges::copy_if(prospects, std::back_inserter(chosen), [&](const Member* other) {
      const Group& group = *other->group;
      if (plugin.name == "conformance") return !isCritical(*other);
      if (plugin.name == "priority")
        return whom == Of::OwnGroup ? other->priority < member.priority : group.priority < member.group->priority;
      if (plugin.name == "gang") return group.counted(Group::Counting::Held) - lost[&group]++ > group.minimum();
      Amounts& left = held.try_emplace(group.queue, group.queue->held).first->second;
      const bool isAbove = !left.isWithin(group.queue->deserved);
      left.add(other->request, -1);
      return isAbove;
    });
    return chosen;
  }

  // Those on whom all plugins of the first tier that names any agree, in the order in which they go.
  Members victimsAmong(Members prospects, const Member& member, Of whom) const {
    std::ranges::stable_sort(prospects, [&](const Member* a, const Member* b) {
      return a->group != b->group ? session_.goesFirst(*b->group, *a->group) : session_.goesFirst(*b, *a);
    });
    for (const std::vector<Config::Plugin>& tier : session_.config.tiers) {
      std::optional<Members> victims;
      for (const Config::Plugin& plugin : tier) {
        const std::optional<Members> chosen = choiceOf(plugin, prospects, member, whom);
        if (!victims) victims = chosen;
        if (victims && chosen) std::erase_if(*victims, [&](const Member* one) { return !contains(*chosen, one); });
      }
      if (victims && !victims->empty()) return *victims;
    }
    return {};
  }

  Session& session_;
  Plugins& plugins_;
  std::unordered_map<NodeId, Members> residents_;
};

std::vector<Group*> starvingGroups(Session& session) {
  std::vector<Group*> groups;
  for (Group& group : session.groups) {
    if (isStarving(session, group)) groups.push_back(&group);
  }
  return groups;
}

}  // namespace

void preempt(Session& session, Plugins& plugins) {
  Eviction eviction(session, plugins);
  std::vector<Group*> groups = starvingGroups(session);
  std::ranges::stable_sort(groups, [&](const Group* a, const Group* b) { return session.goesFirst(*a, *b); });
  for (Group* group : groups) eviction.feed(*group, Eviction::Of::OtherGroups);
  for (Group* group : groups) {
    for (Member& member : group->members) {
      if (wantsRoom(member) && !eviction.makeRoom(member, Eviction::Of::OwnGroup)) break;
    }
  }
}

void reclaim(Session& session, Plugins& plugins) {
  Eviction eviction(session, plugins);
  Lines lines(session);
  for (Group* group : starvingGroups(session)) lines.add(*group);
  while (Group* group = lines.next(true)) eviction.feed(*group, Eviction::Of::OtherQueues);
}

}  // namespace ksched::volcano
