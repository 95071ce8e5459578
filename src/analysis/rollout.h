#pragma once

#include <vector>

#include "admit/admission.h"
#include "scheduler/scheduler.h"

// The controllers and the scheduler, taking turns on one cluster.
namespace ksched::analysis {

admit::Lookup lookupIn(const Cluster& cluster);
void applyWrites(Cluster& cluster, const std::vector<admit::Write>& writes);

// scheduleAll(), and again after each step of the controllers until they take no more.
outcome::Outcome rollOut(const scheduler::Scheduler& scheduler, Cluster& cluster, admit::Admission& admission,
                         outcome::Detail detail);

void addRefusedPods(const admit::Refusals& refusals, outcome::Outcome& outcome);

}  // namespace ksched::analysis
