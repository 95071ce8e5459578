#pragma once

#include "commands/comparison/subjects.h"
#include "commands/steps/flags.h"
#include "commands/steps/session.h"
#include "outcome/vpod_outcome.h"
#include "vreplica/problem.h"

// Knative's scheduler as part of a command.
namespace ksched::commands {

// Every object of the vpods' kind, whichever StatefulSet it belongs to.
std::vector<vreplica::VPod> allVPods(const Session& session);

// `about`, which may be null, is the vpod whose scheduler is meant.
vreplica::Problem vpodProblem(Session& session, const api::Object* about = nullptr);

std::shared_ptr<const outcome::VReplicaOutcome> scheduleVPods(Session& session, const vreplica::Problem& problem,
                                                              outcome::Detail detail, Mode mode);

// For `diff vpod`, which needs no VPodScheduler document and schedules no pods.
outcome::Outcome& computeVPods(Session& session, outcome::Detail detail);
// The placements in each vpod's status, and those that the scheduler would return.
Sides observeVPods(Session& session);

}  // namespace ksched::commands
