#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cluster/cluster.h"

namespace ksched::plugins {

// What preemption evicts or spares as one: a pod, or all the placed members of a pod group that is disrupted as a
// whole.
struct VictimUnit {
  PodId first;
  std::vector<PodId> rest;
  std::int32_t priority = 0;
  bool ofGroup = false;
  std::int64_t start = 0;     // the earliest
  std::int32_t breaches = 0;  // how many of its pods a budget protects

  template <class Visit>
  void forEachPod(Visit visit) const {
    visit(first);
    for (const PodId pod : rest) visit(pod);
  }
};

// Whether a pod's group may give it another priority, or take it along.
bool groupsAreVictims(const Cluster& cluster);

// The priority at which a pod on a node can be preempted.
std::int32_t victimPriority(const Cluster& cluster, Occupancy::Resident pod);

// The units of these pods that are below `priority`.
std::vector<VictimUnit> victimUnits(const Cluster& cluster, std::span<const Occupancy::Resident> pods,
                                    std::int32_t priority);

// By priority, then a group before a pod, then more pods, then the earlier start.
void sortByImportance(const Cluster& cluster, std::vector<VictimUnit>& units);

// Turns the order of importance into that in which units are offered their room back: first those that break a budget.
// Fills in `breaches`.
void putBreachesFirst(const Cluster& cluster, std::vector<VictimUnit>& units);

}  // namespace ksched::plugins
