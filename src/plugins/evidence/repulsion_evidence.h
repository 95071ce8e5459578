#pragma once

#include "framework/cycle.h"
#include "framework/evidence.h"

namespace ksched::plugins {

// Adds the obstacle that other pods' anti-affinity with this key is to the cycle's pod.
void reportRepelled(const Cycle& cycle, Symbol topologyKey, Evidence& out);

}  // namespace ksched::plugins
