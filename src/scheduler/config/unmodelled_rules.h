#pragma once

#include "api/config.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "framework/profile.h"

// Rules of newer releases that we do not model. Each warns only of input that the rule can touch.
namespace ksched::scheduler {

void warnOfBatching(const api::ProfileConfig& config, const Profile& profile, const release::Release& release,
                    Warnings& warnings);
void warnOfInexactQuantities(const Cluster& cluster, Warnings& warnings);

}  // namespace ksched::scheduler
