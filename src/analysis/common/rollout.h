#pragma once

#include <vector>

#include "admit/admission.h"
#include "scheduler/scheduler.h"

// The controllers and the scheduler, taking turns on one cluster.
namespace ksched::analysis {

// How admission reads the cluster, and how its writes reach it.
admit::Lookup lookupIn(const Cluster& cluster);
void applyWrites(Cluster& cluster, const std::vector<admit::Write>& writes);

// scheduleAll(), and again after each step of the controllers until they take no more.
outcome::Outcome rollOut(const scheduler::Scheduler& scheduler, Cluster& cluster, admit::Admission& admission,
                         outcome::Detail detail);

// Gives each pod that admission refused an entry, in the order of the keys.
void addRefusedPods(const admit::Refusals& refusals, outcome::Outcome& outcome);

}  // namespace ksched::analysis
