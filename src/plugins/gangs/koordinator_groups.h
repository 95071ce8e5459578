#pragma once

#include <vector>

#include "cluster/gangs.h"

// Koordinator starts the gangs of a group together.
namespace ksched::plugins {

// Null for an uninitialized gang, and for one of another dialect.
const api::GangSettings* declaredSettings(const Cluster& cluster, const Gang& gang);

// An entry of GangSettings::groups. Null if no pod or PodGroup has that name.
const Gang* groupedGang(const Cluster& cluster, Symbol id);
// Those of the sorted entries that exist, each once.
std::vector<const Gang*> groupedGangs(const Cluster& cluster, const std::vector<Symbol>& groups);

// The other gangs that this one starts together with, as far as they exist.
std::vector<const Gang*> partnersOf(const Cluster& cluster, const Gang& gang);

}  // namespace ksched::plugins
