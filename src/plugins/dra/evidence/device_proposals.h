#pragma once

#include "evidence/proposal.h"
#include "framework/cycle.h"
#include "plugins/dra/evidence/device_census.h"

// Proposals that leave what a claim asks for as it is; claim_edits.h has the others.
namespace ksched::plugins::dra {

// Ends claims until `needed` devices are free, first those that no pod uses.
void proposeFreeingDevices(const Cycle& cycle, const Census& census, std::int64_t needed, Proposals& out);

void proposeDeletingRule(const api::DeviceTaintRule& rule, Proposals& out);

// For a claim whose template has been replaced since.
void proposeRemakingClaim(const Cluster& cluster, const api::Pod& pod, const api::ResourceClaim& claim, Proposals& out);

// Points the pod's entry in spec.resourceClaims at another claim.
void proposeClaimName(const Cluster& cluster, PodId pod, std::size_t entry, const std::string& name, Proposals& out);

// The same for an entry that names a template.
void proposeTemplate(const Cluster& cluster, PodId pod, std::size_t entry, const api::ResourceClaimTemplate& source,
                     Proposals& out);

}  // namespace ksched::plugins::dra
