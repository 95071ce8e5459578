#pragma once

#include <vector>

#include "api/gangs.h"
#include "api/volcano.h"
#include "apiserver/api_server.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"

// Volcano's controllers of PodGroups and of its Jobs.
namespace ksched::volcano {

// Null if it has none yet.
const api::VolcanoPodGroup* groupOfJob(const Cluster& cluster, const api::VolcanoJob& job);

// Gives each Job, and each of these pods that has none, a PodGroup.
void makeGroups(apiserver::ApiServer& server, const std::vector<PodId>& pods);

// Those that the Jobs lack whose groups are past Pending.
void makePods(apiserver::ApiServer& server);

inline const Symbol kMinMemberAnnotation{"scheduling.volcano.sh/group-min-member"};

}  // namespace ksched::volcano
