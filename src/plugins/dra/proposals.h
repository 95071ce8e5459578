#pragma once

#include "framework/proposal.h"
#include "plugins/dra/census.h"

// The spec of a claim cannot be changed, so each of these changes something else.
namespace ksched::plugins::dra {

// Ends the claims that hold the missing devices, first those that no pod uses.
void proposeFreeingDevices(const Cluster& cluster, const Census& census, Proposals& out);

void proposeDeletingRule(const api::DeviceTaintRule& rule, Proposals& out);

// Points the pod's entry in spec.resourceClaims at another claim.
void proposeClaimName(const Cluster& cluster, PodId pod, std::size_t entry, const std::string& name, Proposals& out);

}  // namespace ksched::plugins::dra
