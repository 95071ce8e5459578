#pragma once

#include "evidence/evidence.h"
#include "framework/cycle.h"

namespace ksched::plugins {

// Adds the obstacle that other pods' anti-affinity with this key is to the cycle's pod.
void reportRepelled(const Cycle& cycle, Symbol topologyKey, Evidence& out);

}  // namespace ksched::plugins
