#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "api/object.h"
#include "cluster/ids.h"
#include "evidence/change.h"

namespace ksched {

// What a proposal does, from the wisest to the least wise. Of the fixes with the same actions, only the best is shown.
enum class Action : std::uint8_t {
  // Rank 1: repair, or undo the slip.
  Respell,
  RepairNode,
  Uncordon,
  LetRollOut,
  UndoRollout,
  FinishDeleting,
  MendClaim,
  MendRule,
  MendGang,
  MendAdmission,
  // Rank 2: add room.
  AddNodes,
  Move,
  RaiseLimit,
  WidenPool,
  SupplyVolume,
  LabelNode,
  GrowNode,
  // Rank 3: loosen a rule.
  Tolerate,
  LoosenSelector,
  LoosenSpread,
  SoftenSpread,
  LoosenAffinity,
  SoftenAffinity,
  LoosenClaim,
  OtherClass,
  OtherScheduler,
  LiftGates,
  RaisePriority,
  RecreatePods,
  // Rank 4: change what the workload gets.
  AskForLess,
  AskForOther,
  DropPort,
  LowerMinimum,
  // Never first.
  Untaint,
  ScaleDown,
  DeleteObject,
};

constexpr int rankOf(Action action) {
  return action < Action::AddNodes ? 1 : action < Action::Tolerate ? 2 : action < Action::AskForLess ? 3 : 4;
}

// Whether it helps on one node or with one limit, and is done again until the whole workload runs.
constexpr bool repeats(Action action) {
  return action == Action::AddNodes || action == Action::Uncordon || action == Action::RepairNode ||
         action == Action::RaiseLimit || action == Action::SupplyVolume;
}

// Whether a fix may have two such steps, each for another obstacle.
constexpr bool addsUp(Action action) {
  return !repeats(action) && action != Action::AskForLess && action != Action::LoosenSpread &&
         action != Action::LowerMinimum && action != Action::RaisePriority && action != Action::LetRollOut;
}

// One step that might remove an obstacle. Users see it only once a run of the whole cluster has confirmed it.
struct Proposal {
  Action action = Action::Respell;
  std::string summary;  // "Lower cpu to 900m"; with an EditTemplate, " in Deployment shop/web" is added
  Changes changes;
  double size = 0.5;            // 0 to 1; orders proposals of one rank
  std::string caution;          // sentences
  bool unwise = false;          // in this case, whatever its action; the caution says why
  bool stopsAtFailure = false;  // its commands form one line, since a later one would do harm alone

  std::vector<api::NamespacedName> stopsInTime;  // running pods that it stops by means that a check does not simulate

  // Filled in by the search.
  NodeId node;                      // where it should make room, if on one node
  std::uint32_t obstaclesLeft = 0;  // that node's other obstacles

  // Such a fix is never the first, and always has a caution.
  bool isLastResort() const { return unwise || action >= Action::Untaint; }
  // Its first change, if that is of this type.
  template <class ChangeType>
  const ChangeType* first() const {
    return changes.empty() ? nullptr : std::get_if<ChangeType>(&changes.front());
  }
};
using Proposals = std::vector<Proposal>;

}  // namespace ksched
