#pragma once

#include <cstdint>

#include "cluster/gangs.h"
#include "framework/profile.h"

namespace ksched::plugins {

// How many members must have a node, bound ones included, before Permit lets any more bind.
std::int32_t membersNeeded(const Cluster& cluster, const Profile& profile, const Gang& gang);

}  // namespace ksched::plugins
