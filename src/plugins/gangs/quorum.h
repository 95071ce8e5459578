#pragma once

#include <cstdint>

#include "cluster/gangs.h"
#include "framework/profile.h"

namespace ksched::plugins {

// How many members must have a node, bound ones included, before Permit lets any more bind.
std::int32_t membersNeeded(const Cluster& cluster, const Profile& profile, const Gang& gang);

// How many of so many members count towards the gang's minimum: some policies leave the bound ones out.
std::int32_t membersCounted(const Cluster& cluster, const Profile& profile, const Gang& gang, std::int32_t members);

}  // namespace ksched::plugins
