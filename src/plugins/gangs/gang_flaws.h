#pragma once

#include <string>
#include <vector>

#include "cluster/gangs.h"
#include "evidence/proposal.h"
#include "framework/profile.h"

namespace ksched::plugins {

// Something that keeps a gang from starting however much room there is.
struct GangFlaw {
  std::string text;  // starts in lower case, and has no full stop
  std::vector<std::string> background;
  Proposals proposals;
};

// For a gang that `profile` enforces, the most basic first. Passes over all pods: not for use in a cycle.
std::vector<GangFlaw> flawsOf(const Cluster& cluster, const Profile& profile, const Gang& gang);

}  // namespace ksched::plugins
