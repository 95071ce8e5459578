#pragma once

#include <cstdint>
#include <string>

#include "actors/volcano/run.h"
#include "api/gangs.h"
#include "api/object.h"
#include "api/volcano.h"
#include "cluster/cluster.h"
#include "evidence/evidence.h"
#include "evidence/proposal.h"

namespace ksched::volcano {

struct Advice {
  std::string cause;  // a clause; empty if the nodes are the cause, or nothing is wrong
  Background background;
  Proposals proposals;
};

// Why the group of that key does not get its pods placed, short of the nodes. The cluster is as the run has left it.
Advice adviceFor(const Cluster& cluster, const Report& report, api::NamespacedName key);

// For a group of which `placed` members have room.
void proposeLowerMinimum(const Cluster& cluster, const api::VolcanoPodGroup& group, std::int64_t placed,
                         Proposals& out);

// Turns a change to a pod of a Volcano Job into one to that Job. Says whether it could.
bool redirectToJob(const Cluster& cluster, Proposal& proposal);

const api::VolcanoJob* jobOf(const Cluster& cluster, const api::Object& owned);

}  // namespace ksched::volcano
