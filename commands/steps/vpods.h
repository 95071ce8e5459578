#pragma once

#include "commands/comparison/subjects.h"
#include "commands/steps/session.h"
#include "vreplica/problem.h"
#include "vreplica/schedule.h"

// Knative's scheduler as part of a command.
namespace ksched::commands {

// They stand in for a VPodScheduler document, or override it.
Flags vpodFlags();

// Whether the input has a VPodScheduler document or one of those flags.
bool wantsVPods(const Invocation& invocation, const api::Snapshot& snapshot);

// The ConfigMaps that could hold a policy, given the flags and the documents in `files`.
std::vector<std::string> policyConfigMaps(const Invocation& invocation, const api::Snapshot& files);

// Every object of the vpods' kind, whichever StatefulSet it belongs to.
std::vector<vreplica::VPod> allVPods(const Session& session);

// `about`, which may be null, is the vpod whose scheduler is meant.
vreplica::Problem vpodProblem(Session& session, const api::Object* about = nullptr);

std::shared_ptr<const outcome::VReplicaOutcome> scheduleVPods(Session& session, const vreplica::Problem& problem,
                                                              bool each, bool detail);

// For `diff vpod`, which needs no VPodScheduler document and schedules no pods.
outcome::Outcome& computeVPods(Session& session, outcome::Detail detail);
// The placements in each vpod's status, and those that the scheduler would return.
Sides observeVPods(Session& session);

}  // namespace ksched::commands
