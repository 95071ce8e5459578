#pragma once

#include <vector>

#include "scheduler/scheduler.h"
#include "world/admission.h"

// The controllers and the scheduler, taking turns on one cluster.
namespace ksched::world {

// How admission reads the cluster, and how its writes reach it.
apiserver::Lookup lookupIn(const Cluster& cluster);
void applyWrites(Cluster& cluster, const std::vector<apiserver::Write>& writes);

// scheduleAll(), and again after each step of the controllers until they take no more.
outcome::Outcome rollOut(const scheduler::Scheduler& scheduler, Cluster& cluster, Admission& admission,
                         outcome::Detail detail);

// Gives each pod that admission refused an entry, in the order of the keys.
void addRefusedPods(const controllers::Refusals& refusals, outcome::Outcome& outcome);

}  // namespace ksched::world
