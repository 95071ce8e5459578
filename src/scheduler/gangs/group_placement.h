#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cluster/gangs.h"
#include "scheduler/loop/loop.h"

namespace ksched::scheduler {

// The pending members of a native pod group, in the order in which its cycle tries them.
struct QueuedGroup {
  const Gang& gang;
  const Profile& profile;
  std::vector<PodId> members;
  std::int32_t minCount = 1;
};

// One run over those members, each seeing the ones placed before it.
struct GroupPlacement {
  struct Member {
    PodId pod;
    outcome::PodOutcome entry;
    NodeId node;      // none if it was rejected
    Effects effects;  // they hold whatever becomes of the group
    Edits reservations;
    std::optional<Symbol> nominate;
    std::vector<PodId> victims;  // where members preempt one by one; `node` is then the nominated one
  };

  std::vector<Member> tried;
  Code code = Code::Unschedulable;
  std::vector<std::string> reasons;
  bool awaitsVictims = false;  // it is placed once they are gone
};

inline constexpr const char* kGroupUnschedulable = "pod group is unschedulable";

// Call it inside a Transaction: the members are left on their nodes, as assumed pods.
GroupPlacement placeGroup(Loop& loop, const QueuedGroup& group);

}  // namespace ksched::scheduler
