#pragma once

#include "actors/knative/problem.h"
#include "commands/steps/flags.h"
#include "commands/steps/session.h"
#include "outcome/vpod_outcome.h"

// Knative's scheduler as part of a command.
namespace ksched::commands {

// Every object of the vpods' kind, whichever StatefulSet it belongs to.
std::vector<knative::VPod> allVPods(const Session& session);

// `about`, which may be null, is the vpod whose scheduler is meant.
knative::Problem vpodProblem(Session& session, const api::Object* about = nullptr);

std::shared_ptr<const outcome::VReplicaOutcome> scheduleVPods(Session& session, const knative::Problem& problem,
                                                              outcome::Detail detail, Mode mode);

// The placements in the status of the vpods that -n and -l choose.
std::shared_ptr<const outcome::VReplicaOutcome> observedVPods(const Session& session, const knative::Problem& problem);

}  // namespace ksched::commands
