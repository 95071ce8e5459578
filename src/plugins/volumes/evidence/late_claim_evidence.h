#pragma once

#include "evidence/evidence.h"
#include "framework/cycle.h"
#include "plugins/volumes/volume_planner.h"

namespace ksched::plugins {

// Adds the obstacle, if there is one, that keeps a claim which waits for its consumer from getting a volume on a node.
void reportLateClaim(const Cycle& cycle, VolumePlan::Blocked late, const api::Labels& nodeLabels, Evidence& out);

}  // namespace ksched::plugins
