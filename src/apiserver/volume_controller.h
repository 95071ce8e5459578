#pragma once

#include <optional>

#include "api/storage.h"
#include "base/warning.h"
#include "cluster/cluster.h"

namespace ksched::apiserver {

// Binds a new claim that does not wait for a pod, as the volume controller and a provisioner do. It puts the volume
// into the cluster, but not the claim. Returns what it had to guess, if anything.
std::optional<Warning> bindAtOnce(Cluster& cluster, api::PersistentVolumeClaim& claim);

}  // namespace ksched::apiserver
