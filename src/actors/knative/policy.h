#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "api/vpod.h"
#include "base/warning.h"

namespace ksched::knative {

enum class PredicateRule : std::uint8_t { PodFitsResources, NoMaxResourceCount, EvenPodSpread };
constexpr std::array<std::string_view, 3> namesOf(PredicateRule) {
  return {"PodFitsResources", "NoMaxResourceCount", "EvenPodSpread"};
}

enum class PriorityRule : std::uint8_t {
  LowestOrdinal,
  PodSpread,
  NodeSpread,
  ZoneSpread,
  RemoveHighestOrdinal,
  RemovePodSpread,
  RemoveNodeSpread,
  RemoveZoneSpread,
};
constexpr std::array<std::string_view, 8> namesOf(PriorityRule) {
  return {"LowestOrdinalPriority",
          "EvenPodSpread",
          "AvailabilityNodePriority",
          "AvailabilityZonePriority",
          "RemoveWithHighestOrdinalPriority",
          "RemoveWithEvenPodSpreadPriority",
          "RemoveWithAvailabilityNodePriority",
          "RemoveWithAvailabilityZonePriority"};
}

struct Predicate {
  PredicateRule rule{};
  bool validArgs = true;
  std::int64_t limit = 0;  // NumPartitions or MaxSkew
};

struct Priority {
  PriorityRule rule{};
  bool validArgs = true;
  std::uint64_t weight = 0;
  bool superseded = false;  // it is listed again later; it still runs, and can fail
};

// The known plugins of a scheduler or descheduler policy, with their Args read.
struct Policy {
  std::vector<Predicate> predicates;
  std::vector<Priority> priorities;
  bool listsPriorities = false;  // known or not

  const Predicate* find(PredicateRule rule) const;
  bool has(PriorityRule rule) const;
};

// Warns of what does not do what it seems to. `source` names the policy in those warnings.
Policy compile(const api::VPodPolicy& lists, std::string_view source, Warnings& warnings);

}  // namespace ksched::knative
