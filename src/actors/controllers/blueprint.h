#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "api/object.h"
#include "api/pod.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "base/symbol.h"
#include "cluster/cluster.h"

namespace ksched::controllers {

// A pod as its controller sends it to the API server, but for its name.
struct Blueprint {
  api::Pod pod;
  std::vector<api::VolumeClaimTemplate> claims;  // a StatefulSet's
  bool indexed = false;                          // its pods carry their number as a label

  // `number` is its ordinal or index, and matters only if `indexed`.
  api::Pod podNumbered(std::int64_t number, Symbol name) const;
};

// Copies of the pod, or more pods of the revision that the workload has. `object` is a Pod, or has a
// controllerSpecOf().
Blueprint blueprintOf(const Cluster& cluster, const api::Object& object);
// The pods of the workload's template, under this revision.
Blueprint blueprintOf(const Cluster& cluster, const api::Object& workload, Symbol revision);
Blueprint blueprintOf(const api::CustomWorkload& workload, const api::CustomWorkload::Role& role, Symbol revision);

// The ReplicaSet through which a Deployment controls the blueprint's pods.
api::ObjectPtr replicaSetFor(const api::Deployment& deployment, const Blueprint& blueprint);

// Creates the claims that the pod lacks, then the pod. Returns "", or the API server's refusal.
std::string create(apiserver::ApiServer& server, const Blueprint& blueprint, api::Pod pod);

// How many pods the workload runs at a time. A DaemonSet's number depends on the nodes.
std::int64_t wantedPods(const api::Object& workload);

}  // namespace ksched::controllers
