#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "api/workloads.h"
#include "apiserver/api_server.h"

namespace ksched::controllers {

// A pod as its controller sends it to the API server, but for its name.
struct Blueprint {
  api::Pod pod;
  std::vector<api::VolumeClaimTemplate> claims;  // a StatefulSet's
  bool indexed = false;                          // its pods carry their number as a label

  // `number` is its ordinal or index, and matters only if `indexed`.
  api::Pod podNumbered(std::int64_t number, Symbol name) const;
};

// Of a Pod, or of anything that has a controllerSpecOf(). With `sibling`, the pods are of that pod's revision.
Blueprint blueprintOf(const api::Object& object, const api::Pod* sibling = nullptr);

// The ReplicaSet through which a Deployment controls the blueprint's pods.
api::ObjectPtr replicaSetFor(const api::Deployment& deployment, const Blueprint& blueprint);

// Creates the claims that the pod lacks, then the pod. Returns "", or the API server's refusal.
std::string create(apiserver::ApiServer& server, const Blueprint& blueprint, api::Pod pod);

// Whether the workload controls the pod, directly or through a ReplicaSet.
bool controls(const api::Object& workload, const api::Pod& pod);

// How many pods the workload runs at a time. A DaemonSet's number depends on the nodes.
std::int64_t wantedPods(const api::Object& workload);

}  // namespace ksched::controllers
