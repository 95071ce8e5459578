#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "api/gangs.h"
#include "cluster/gangs.h"
#include "evidence/proposal.h"

// Changes to how a gang is declared.
namespace ksched::plugins {

// "minMember" or "minCount".
std::string_view minimumField(const Gang& gang);
// The label that makes a pod a member; empty in a dialect whose pods cannot join later.
Symbol memberLabel(const Gang& gang);
// "train-0, train-1, train-2 and 5 more".
std::string memberNames(const Cluster& cluster, const std::vector<PodId>& pods);

// Creates the PodGroup or Workload that the members name, with all of them as its minimum.
void proposeDeclaring(const Cluster& cluster, const Gang& gang, Proposals& out);
void proposeMinimum(const Cluster& cluster, const Gang& gang, std::int32_t minimum, Proposals& out);
void proposeMinResources(const api::PodGroup& group, const api::ResourceList& gap, Proposals& out);
void proposeLabelling(const Cluster& cluster, const Gang& gang, const std::vector<PodId>& pods, Proposals& out);

}  // namespace ksched::plugins
