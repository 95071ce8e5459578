#pragma once

#include <string>
#include <vector>

#include "actors/knative/settings.h"
#include "api/snapshot.h"
#include "commands/cli/invocation.h"

// The flags of Knative's scheduler.
namespace ksched::commands {

// They stand in for a VPodScheduler document, or override it.
Flags vpodFlags();
knative::Overrides vpodOverrides(const Invocation& invocation);

// Whether the input has a VPodScheduler document or one of those flags.
bool wantsVPods(const Invocation& invocation, const api::Snapshot& snapshot);

// The ConfigMaps that could hold a policy, given the flags and the documents in `files`.
std::vector<std::string> policyConfigMaps(const Invocation& invocation, const api::Snapshot& files);

}  // namespace ksched::commands
