#pragma once

#include <cstdint>

#include "actors/actor.h"
#include "analysis/capacity/capacity_subjects.h"
#include "analysis/gaps/gaps.h"
#include "outcome/capacity.h"
#include "scheduler/scheduler.h"

namespace ksched::analysis {

// Admits and schedules copies of the subject, without preemption, until one fails or `mostCopies` (if not 0) fit. The
// cluster is left as it was.
outcome::Capacity measureCapacity(const actors::Settings& world, Cluster& cluster, const Gaps& gaps,
                                  const CapacitySubject& subject, std::int64_t mostCopies, Warnings& warnings);

}  // namespace ksched::analysis
