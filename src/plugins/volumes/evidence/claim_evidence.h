#pragma once

#include "api/storage.h"
#include "cluster/cluster.h"
#include "evidence/evidence.h"

namespace ksched::plugins {

// Adds the obstacle that a bound claim is whose volume does not exist.
void reportVolumeGone(const Cluster& cluster, const api::PersistentVolumeClaim& claim, Evidence& out);

}  // namespace ksched::plugins
