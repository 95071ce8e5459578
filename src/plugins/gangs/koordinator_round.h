#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "api/gang_settings.h"
#include "framework/cycle.h"

namespace ksched::plugins {

// The scheduler's latest attempt at a whole group of gangs. Not in the API.
struct GangRound : api::ObjectOf<GangRound> {
  static constexpr api::Kind kKind{"internal.kschedctl/v1", "GangRound", "", false};

  bool active = false;
  Symbol groupId;
  SharedList<Symbol> groups;
  SharedList<PodId> order;
  std::size_t tried = 0;         // of `order`
  std::size_t postponed = 0;     // the last of `order`, which have each failed an earlier round
  PodId culprit;                 // the first to fail this one
  Symbol failure;                // what the members after it are told
  bool waitersRejected = false;  // and none has come since
};

// A round that has just tried the cycle's pod.
GangRound firstRound(const Cycle& cycle, const api::GangSettings& settings);

// The real scheduler retries a failed round without end, in random order. We retry it with the member that failed
// last, until one fails twice. The result is inactive if no other order is worth a try.
GangRound nextRound(const Cluster& cluster, const GangRound& failed);

// Rejects the waiting members of these gangs.
void rejectGroup(const Cluster& cluster, const std::vector<Symbol>& groups, const std::string& reason,
                 Effects& effects);

}  // namespace ksched::plugins
