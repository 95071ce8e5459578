#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "api/pod.h"
#include "api/storage.h"
#include "cluster/cluster.h"
#include "evidence/change.h"
#include "evidence/proposal.h"

// Changes to PersistentVolumeClaims that several causes propose.
namespace ksched::plugins {

// The classes that would make a volume wherever the pod lands, the default one first; only a few.
std::vector<const api::StorageClass*> classesOnDemand(const Cluster& cluster);

// For a claim of the pod that has no volume yet.
void proposeOtherClasses(const Cluster& cluster, const api::Pod& pod, const api::PersistentVolumeClaim& claim,
                         Proposals& out);
void proposeSmallerClaim(const api::Pod& pod, const api::PersistentVolumeClaim& claim, std::int64_t bytes,
                         Proposals& out);

// Deletes the claim that has the name of the pod's ephemeral volume, so that the controller makes the pod its own.
void proposeFreshEphemeralClaim(const Cluster& cluster, const api::Pod& pod, const api::Volume& volume,
                                const api::PersistentVolumeClaim& claim, Proposals& out);
// For a claim that is being deleted: lets it go, and binds a new one of its name to its volume.
void proposeRevivingClaim(const Cluster& cluster, const api::Pod& pod, const api::PersistentVolumeClaim& claim,
                          Proposals& out);

// Binds the claim to a volume that does not exist yet. With no `reach`, every node can use it.
Otherwise bindingNewVolume(const Cluster& cluster, const api::PersistentVolumeClaim& claim,
                           std::optional<api::Requirement> reach);

}  // namespace ksched::plugins
