#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cluster/gangs.h"
#include "framework/profile.h"
#include "framework/proposal.h"

namespace ksched::plugins {

// Something that keeps a gang from starting however much room there is.
struct GangFlaw {
  std::string text;  // starts in lower case, and has no full stop
  std::vector<std::string> background;
  Proposals proposals;
};

// For a gang that `profile` enforces, the most basic first. Passes over all pods: not for use in a cycle.
std::vector<GangFlaw> flawsOf(const Cluster& cluster, const Profile& profile, const Gang& gang);

// How many members must have a node, bound ones included, before Permit lets any more bind.
std::int32_t membersNeeded(const Cluster& cluster, const Profile& profile, const Gang& gang);

// The other gangs that a Koordinator gang starts together with, as far as they exist.
std::vector<const Gang*> partnersOf(const Cluster& cluster, const Gang& gang);

}  // namespace ksched::plugins
