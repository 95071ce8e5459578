#pragma once

#include <vector>

#include "actors/knative/problem.h"
#include "actors/knative/vpod_outcome.h"
#include "actors/knative/vpods.h"
#include "api/object.h"
#include "commands/steps/flags.h"
#include "commands/steps/session.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"

// Knative's scheduler as part of a command.
namespace ksched::commands {

// Every object of the vpods' kind, whichever StatefulSet it belongs to.
std::vector<knative::VPod> allVPods(const Session& session);

// `about`, which may be null, is the vpod whose scheduler is meant. Pods that a change has displaced are placed first.
knative::Problem vpodProblem(Session& session, const api::Object* about = nullptr);

// Each gives an Outcome with nothing but the vpods, finished.
outcome::Outcome& withVPodsOnly(Session& session, outcome::VReplicaOutcome vpods);
outcome::Outcome& scheduledVPods(Session& session, const knative::Problem& problem, outcome::Detail detail, Mode mode);

}  // namespace ksched::commands
