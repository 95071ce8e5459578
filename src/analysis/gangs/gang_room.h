#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cluster/gangs.h"
#include "scheduler/scheduler.h"

namespace ksched::analysis {

// The scheduler as it would be without gang rules, scheduling gates and preemption, and with a profile for each of
// these pods. It refers to `scheduler`.
scheduler::Scheduler withoutGangRules(const scheduler::Scheduler& scheduler, const Cluster& cluster,
                                      const std::vector<PodId>& pods);

// How many of a gang's members have room, found by placing them one after another. Use it inside a Transaction.
class GangRoom {
 public:
  // Members with the same role label and requests.
  struct Role {
    std::string name;
    PodId example;
    std::size_t pods = 0;
    std::vector<PodId> leftOut;
  };

  // `plain` is from withoutGangRules(). The gangs that this one starts together with get their room first.
  GangRoom(const scheduler::Scheduler& plain, Cluster& cluster, const Gang& gang);

  // Places members until total() is `enough`, and returns it. It may be called again after room was made.
  std::int32_t fill(std::int32_t enough = INT32_MAX);

  // Puts the members where they were, without their cycles, after a Transaction has taken them off. The cluster must be
  // as it was when this was made.
  void placeAgain() const { cluster_.applyAll(placements_); }

  // Bound members included.
  std::int32_t total() const { return gang_.assigned(); }
  const std::vector<Role>& roles() const { return roles_; }
  // The role with the most members left out; null if all have room.
  const Role* shortest() const;
  // The members that fill() put on each node.
  const std::map<NodeId, std::vector<PodId>>& placed() const { return placed_; }
  // The first of those other gangs that lacks room itself, if any.
  const Gang* shortPartner() const { return shortPartner_; }

 private:
  NodeId place(PodId pod);

  const scheduler::Scheduler& plain_;
  Cluster& cluster_;
  const Gang& gang_;
  std::vector<Role> roles_;
  std::map<NodeId, std::vector<PodId>> placed_;
  Edits placements_;
  const Gang* shortPartner_ = nullptr;
};

// The pending members of the gang and of those that it starts together with, in order of arrival.
std::vector<PodId> podsThatStartWith(const Cluster& cluster, const Gang& gang);

}  // namespace ksched::analysis
