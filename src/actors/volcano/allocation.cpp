
#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "actors/volcano/actions.h"
#include "actors/volcano/lines.h"
#include "actors/volcano/node_tests.h"
#include "actors/volcano/session.h"
#include "actors/volcano/shares.h"
#include "api/symbol_map.h"
#include "base/lists.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"

namespace ksched::volcano {

namespace {

// The nodes that are known to fail, and how many give each reason.
struct Refusals {
  NodeSet nodes;
  api::SymbolMap<std::int64_t> byLack;
  std::map<std::string, std::int64_t> byReason;

  void add(NodeId node, const NodeVerdict& verdict) {
    nodes.insert(node);
    if (!verdict.lacks.empty()) ++byLack[verdict.lacks];
    for (const std::string& reason : verdict.reasons) ++byReason[reason];
  }
};

std::string unavailable(std::size_t nodes, const std::map<std::string, std::int64_t>& reasons) {
  return concat("0/", nodes, " nodes are unavailable: ", countedList(reasons), '.');
}

// The nodes that pass; with none, the member has its error. `refused` learns more.
std::vector<NodeId> nodesFor(const Session& session, const NodeTest& test, Member& member, Refusals& refused) {
  const Cluster& cluster = session.cluster;
  member.wasTested = true;
  if (!test.earlyFailure().empty()) {
    member.error = unavailable(cluster.nodeCount(), {{test.earlyFailure(), cluster.nodeCount()}});
    return {};
  }
  if (const NodeId nominated = cluster.nodeId(member.pod->status.nominatedNodeName);
      nominated && test.test(nominated).passes())
    return {nominated};
  std::vector<NodeId> nodes = test.search([&](NodeId node) {
    if (refused.nodes.contains(node)) return false;
    const NodeVerdict verdict = member.isBestEffort ? test.predicates(node) : test.test(node);
    if (!verdict.passes()) refused.add(node, verdict);
    return verdict.passes();
  });
  if (!nodes.empty()) return nodes;
  std::map<std::string, std::int64_t> reasons = refused.byReason;
  for (const auto& [resource, count] : refused.byLack) reasons[concat("Insufficient ", resource)] += count;
  member.error = unavailable(cluster.nodeCount(), reasons);
  return {};
}

class Allocation {
 public:
  Allocation(Session& session, Plugins& plugins, Group& group) : session_(session), plugins_(plugins), group_(group) {
    for (Member& member : group.members) {
      if (member.state == State::Pending && !member.isBestEffort && !member.isGated()) untried_.push_back(&member);
    }
  }

  bool hasUntried() const { return !untried_.empty(); }

  // Says whether the group is ready, and so may have another.
  bool takeTurn() {
    const std::size_t start = session_.mark();
    refusedByRole_.clear();
    for (bool goesOn = true; goesOn && hasUntried(); untried_.pop_front()) goesOn = tryMember(*untried_.front());
    if (session_.isReady(group_)) {
      session_.bindAllocated(group_);
      return true;
    }
    if (!session_.isPipelined(group_)) session_.undoTo(start);
    return false;
  }

 private:
  // Says whether the turn goes on.
  bool tryMember(Member& member) {
    if (!queueAllows(session_, member)) return true;
    if (!member.role.empty() && contains(failedRoles_, member.role)) {
      member.error = concat("Task ", member.pod->metadata.name, " with role spec ", member.role,
                            " has already predicated failed, skip");
      return true;
    }
    NodeId node;
    bool hasRoomNow = false;
    {
      const NodeTest test(session_, plugins_, member);
      if (member.role.empty()) refusedByRole_.erase(member.role);
      std::vector<NodeId> nodes = nodesFor(session_, test, member, refusedByRole_[member.role]);
      if (nodes.empty()) {
        addOnce(failedRoles_, member.role);
        return test.earlyFailure().empty() && mayStillBeReady();
      }
      const auto lacksRoomNow = [&](NodeId one) { return !session_.lackOn(one, member, true).empty(); };
      hasRoomNow = !std::ranges::all_of(nodes, lacksRoomNow);
      if (hasRoomNow) std::erase_if(nodes, lacksRoomNow);
      node = test.best(nodes);
    }
    session_.place(member, node, hasRoomNow ? State::Allocated : State::Pipelined);
    return !session_.isReady(group_);
  }

  bool mayStillBeReady() const {
    using enum Group::Counting;
    if (group_.minimum() >= std::ssize(group_.members)) return false;
    const auto isMet = [&](Symbol role) {
      return group_.counted(Ready, role) >= group_.object->spec.minTaskMember.get(role);
    };
    if (group_.heedsRoles()) return std::ranges::all_of(failedRoles_, isMet);
    const auto mayRun = [&](const Member& member) {
      return member.state == State::Pending && !contains(failedRoles_, member.role);
    };
    return group_.counted(Held) + std::ranges::count_if(group_.members, mayRun) >= group_.minimum();
  }

  Session& session_;
  Plugins& plugins_;
  Group& group_;
  std::deque<Member*> untried_;
  std::vector<Symbol> failedRoles_;
  std::unordered_map<Symbol, Refusals> refusedByRole_;  // in this turn
};

}  // namespace

void allocate(Session& session, Plugins& plugins) {
  Lines lines(session);
  std::unordered_map<const Group*, Allocation> allocations;
  for (Group& group : session.groups) {
    if (group.isPending() && !contains(session.config.actions, "enqueue")) group.phase = Symbol("Inqueue");
    if (session.isEligible(group) &&
        allocations.try_emplace(&group, session, plugins, group).first->second.hasUntried())
      lines.add(group);
  }
  while (Group* group = lines.next(true)) {
    Allocation& allocation = allocations.at(group);
    if (allocation.takeTurn() && allocation.hasUntried()) lines.add(*group);
  }
}

void backfill(Session& session, Plugins& plugins) {
  Lines lines(session);
  for (Group& group : session.groups) {
    if (session.isEligible(group)) lines.add(group);
  }
  std::vector<Member*> members;
  while (Group* group = lines.next(false)) {
    for (Member& member : group->members) {
      if (member.state == State::Pending && member.isBestEffort && !member.isGated()) members.push_back(&member);
    }
  }
  for (Member* member : members) {
    Refusals refused;
    std::optional<NodeTest> test(std::in_place, session, plugins, *member);
    const std::vector<NodeId> nodes = nodesFor(session, *test, *member, refused);
    if (nodes.empty()) continue;
    const NodeId node = test->best(nodes);
    test.reset();
    session.place(*member, node, State::Allocated);
    if (session.isReady(*member->group)) session.bindAllocated(*member->group);
  }
}

}  // namespace ksched::volcano
